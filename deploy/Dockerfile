# Build from the top of the repository: docker build -f deploy/Dockerfile .
FROM python:3.12-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY client client
COPY server server
COPY grammars grammars
RUN python -m venv /opt/arcspeak && /opt/arcspeak/bin/pip install --no-cache-dir ".[postgres]"

FROM python:3.12-slim
COPY --from=build /opt/arcspeak /opt/arcspeak
COPY deploy/healthcheck.py /opt/arcspeak/healthcheck.py
RUN useradd --uid 10001 --create-home arcspeak
USER 10001
ENV PATH=/opt/arcspeak/bin:$PATH
# A published port cannot reach loopback. Here `serve` asks for TLS and a token, or for --insecure.
ENV ARCSPEAK_LISTEN=0.0.0.0:50051
EXPOSE 50051
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s CMD ["python", "/opt/arcspeak/healthcheck.py", "127.0.0.1:50051"]
ENTRYPOINT ["arcspeak"]
CMD ["serve"]
