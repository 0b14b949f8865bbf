# docker build -t offstage .
# docker run --rm --user "$(id -u)" -v "$PWD:/work" offstage render scenes/hello.json -o hello.png
FROM debian:12 AS build
COPY . /offstage
RUN /offstage/scripts/package

FROM debian:12-slim
COPY --from=build /offstage/build/packages/offstage_*.deb /tmp/
RUN apt-get update \
 && apt-get install --yes --no-install-recommends /tmp/offstage_*.deb libegl1 libegl-mesa0 libgl1-mesa-dri \
 && rm -rf /tmp/offstage_*.deb /var/lib/apt/lists/*
USER nobody
WORKDIR /work
ENTRYPOINT ["offstage"]
CMD ["--help"]
