"""The workbench: one page over the client, with no build step and nothing loaded from the network."""

from arcspeak_server.web.site import serve_page

__all__ = ["serve_page"]
