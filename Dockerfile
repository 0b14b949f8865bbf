# Installs the .deb in build/packages, which scripts/package makes, and compiles nothing.
#   docker build -t offstage:0.3.0 .
#   docker run --rm --user "$(id -u)" -v "$PWD:/work" offstage:0.3.0 render scenes/hello.json -o hello.png
FROM debian:12-slim

# For shaders, SVG, AVIF, HEIC, and number and date formats. `--build-arg EXTRAS=` gives the smallest image.
# Video also needs ffmpeg, and `test --against` needs git.
ARG EXTRAS="libegl1 libegl-mesa0 libgl1-mesa-dri librsvg2-2 libavif15 libheif1 libicu72"

COPY build/packages/offstage_*.deb /tmp/
RUN apt-get update \
 && apt-get install --yes --no-install-recommends /tmp/offstage_*.deb $EXTRAS \
 && rm -rf /tmp/offstage_*.deb /var/lib/apt/lists/*
USER nobody
WORKDIR /work
ENTRYPOINT ["offstage"]
CMD ["--help"]
