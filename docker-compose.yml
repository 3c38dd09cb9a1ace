name: gek

services:
  # Makes the database's password on the first start, in a volume, and then does nothing.
  secrets:
    image: &postgres pgvector/pgvector:pg18
    entrypoint: [sh, -euc]
    command:
      - |
        umask 077
        cd /secrets
        if [ ! -s password ]; then
          od -An -N24 -tx1 /dev/urandom | tr -d ' \n' > password.new
          mv password.new password
        fi
        echo "*:*:gek:gek:$$(cat password)" > pgpass
        chown 10001 pgpass
    volumes:
      - secrets:/secrets

  db:
    image: *postgres
    command: postgres -c shared_buffers=512MB -c maintenance_work_mem=512MB -c jit=off
      -c max_connections=200 -c wal_level=minimal -c max_wal_senders=0
    environment:
      POSTGRES_USER: gek
      POSTGRES_PASSWORD_FILE: /secrets/password
    shm_size: 1gb
    volumes:
      - database:/var/lib/postgresql
      - secrets:/secrets:ro
    depends_on:
      secrets:
        condition: service_completed_successfully
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=gek]
      interval: 5s
      retries: 30
    restart: unless-stopped

  gek:
    build: .
    init: true
    environment:
      GEK_DATABASE_URL: postgresql://gek@db/gek
      PGPASSFILE: /secrets/pgpass
      # These come from your shell, or from a file named .env beside this one.
      GEK_DEFAULT_KB:
      GEK_TOKEN:
      GEK_SPACY_PIPELINE:
      GEK_LMS:
      GEK_DEVICE:
      GEK_MAX_BODY_BYTES:
      GEK_MAX_ROWS:
      GEK_MAX_CELLS:
      GEK_MAX_ANSWER_BYTES:
      GEK_MAX_XLSX_BYTES:
      GEK_MAX_JSON_DEPTH:
      GEK_MAX_WORD_LENGTH:
      GEK_MAX_CANDIDATES:
      GEK_MAX_READINGS:
      GEK_MAX_PARTICIPANTS:
      GEK_MAX_SENTENCE_WORDS:
      GEK_MAX_PARSED_WORDS:
      GEK_MAX_LM_TOKENS:
      GEK_MAX_STEPS:
      GEK_MAX_ASSIGNMENTS:
      GEK_MAX_TOP:
      GEK_MAX_PAIRS:
      GEK_MAX_SEARCHED:
      GEK_MAX_CONDITIONS:
      GEK_MAX_ROLES:
      GEK_MAX_EXPLAINED:
      GEK_MAX_RESAMPLED:
      GEK_MAX_K:
      GEK_MAX_LIMIT:
      GEK_MAX_OFFSET:
      GEK_MAX_EXAMPLES:
      GEK_MAX_STATEMENT_SECONDS:
      GEK_MAX_CUES:
      HF_TOKEN:
    ports:
      - ${GEK_PORT:-8000}:8000
    volumes:
      - data:/data
      - secrets:/secrets:ro
      - type: bind
        source: ${GEK_CORPORA:-./corpora}
        target: /corpora
        read_only: true
        bind:
          create_host_path: false  # Docker would make it as root's.
    depends_on:
      db:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/ready')"]
      interval: 15s
      start_period: 5m
    restart: unless-stopped

volumes:
  database:
  data:
  secrets:
