name: aml
version: 0.1.0
description: "aml: one local memory for Hermes and your other coding agents"
hooks:
  - on_session_end
  - on_memory_write
