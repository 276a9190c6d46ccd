version: v2
lint:
  use:
    - STANDARD
breaking:
  use:
    - FILE
  # Fields that were never set together have been put in a oneof, which changes nothing on the wire.
  # tests/client/test_values.py names them, so that no other field moves unnoticed.
  except:
    - FIELD_SAME_ONEOF
