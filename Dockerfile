FROM node:22-bookworm-slim AS node

FROM python:3.12-slim-bookworm AS build
COPY --from=node /usr/local /opt/node
ENV PATH=$PATH:/opt/node/bin
WORKDIR /src
COPY . .
RUN python -m venv /opt/stepmark \
    && /opt/stepmark/bin/pip install --no-cache-dir --constraint requirements.lock ".[ocr,postgres,runner,s3,video]"

FROM python:3.12-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium fonts-liberation fonts-noto-core \
        libgl1 libglib2.0-0 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /data stepmark
COPY --from=build /opt/stepmark /opt/stepmark
ENV PATH=/opt/stepmark/bin:$PATH STEPMARK_DATA_DIR=/data STEPMARK_LOG_FORMAT=json
USER stepmark
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["stepmark"]
CMD ["serve", "--host", "0.0.0.0"]
