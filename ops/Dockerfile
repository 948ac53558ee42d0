FROM python:3.11-slim-bookworm AS build

# HEIC is left out, because its decoder is under the GPL. For it, build with EXTRAS="--extra=s3 --extra=heic".
ARG EXTRAS="--extra=s3"
ENV UV_PROJECT_ENVIRONMENT=/opt/stampwise
WORKDIR /source
RUN pip install --no-cache-dir uv==0.14.0
COPY pyproject.toml uv.lock ./
# hadolint ignore=SC2086
RUN uv sync --frozen --no-cache --no-install-project $EXTRAS
COPY . .
# hadolint ignore=SC2086
RUN uv sync --frozen --no-cache --no-editable $EXTRAS


FROM python:3.11-slim-bookworm

RUN useradd --uid 10001 --user-group --home-dir /var/lib/stampwise --no-create-home --shell /usr/sbin/nologin stampwise \
    && install --directory --owner=stampwise --group=stampwise --mode=700 /var/lib/stampwise
COPY --from=build /opt/stampwise /opt/stampwise
ENV PATH=/opt/stampwise/bin:$PATH STAMPWISE_HOME=/var/lib/stampwise
USER 10001:10001
WORKDIR /var/lib/stampwise
EXPOSE 8000
CMD ["stampwise", "--help"]
