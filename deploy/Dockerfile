# One image for the operator, the agents and jobs' pods.
# Run `mvn -DskipTests package` first, and build from the repository's root.
ARG BASE=eclipse-temurin:25-jre
FROM ${BASE}

# Script jobs expect bash, awk and Python. Published JRE images have only the first two.
RUN command -v python3 >/dev/null || { \
      apt-get update && \
      apt-get install -y --no-install-recommends python3 && \
      rm -rf /var/lib/apt/lists/*; }

COPY hadoop/target/lib/ /opt/kmr/hadoop/
COPY deploy/launch /opt/kmr/launch
COPY operator/target/lib/ /opt/kmr/operator/
COPY task-runtime/runner/target/lib/ /opt/kmr/runtime/
COPY operator/target/kmr-operator-*.jar /opt/kmr/operator/
COPY task-runtime/runner/target/kmr-runner-*.jar /opt/kmr/runtime/
# Saves the classes that a pod loads as it starts, which is most of a small job's cost.
RUN /opt/kmr/launch train 2>&1
# Every jar in this directory is on every Java job's class path.
COPY examples/target/kmr-examples-*.jar /opt/kmr/jobs/

# A number, because the kubelet cannot tell from a name that the user is not root.
USER 65532:65532
ENV HOME=/tmp
ENTRYPOINT ["/opt/kmr/launch"]
