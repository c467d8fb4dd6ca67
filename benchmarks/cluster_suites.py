"""Races on the sandbox, which each suite starts and takes down."""

import contextlib
import itertools
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, SORT, WORD_COUNT, Contestant, Harness, Spec, job_yaml, output_of

SANDBOX = ROOT / "e2e/sandbox"
STORAGE = {"endpoint": "http://minio.default.svc:9000", "credentialsSecret": "minio"}
NUMBERS = itertools.count()
NO_SCHEDULER = """
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: no-scheduler}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: default}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  mutations:
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: "add", path: "/spec/schedulerName", value: "nobody"}]'}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: no-scheduler}
spec: {policyName: no-scheduler}
"""


@contextlib.contextmanager
def sandbox() -> Iterator[None]:
    before = dict(os.environ)
    try:
        output_of(SANDBOX, "up")
        variables = output_of("bash", "-c", 'eval "$("$0" env)" && env -0', SANDBOX)
        os.environ.update(entry.partition("=")[::2] for entry in variables.split("\0") if entry)
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
        output_of(SANDBOX, "down")


def run_to_completion(spec: Spec, source: str, output: str | None = None) -> tuple[str, float]:
    """Takes folders in MinIO, where the output is by default named like the job. Returns that name, and the seconds
    from kubectl apply to Complete."""
    name = f"job-{next(NUMBERS)}"
    paths = {
        "input": {"paths": [f"s3://benchmark/{source}"]},
        "output": spec.get("output", {}) | {"path": f"s3://benchmark/{output or name}"},
    }
    start = time.monotonic()
    output_of("kubectl", "apply", "-f", "-", input=job_yaml(name, spec | paths | {"storage": STORAGE}))
    output_of("kubectl", "wait", "--for=condition=Complete", "--timeout=10m", f"mrj/{name}")
    return name, time.monotonic() - start


def on_cluster(spec: Spec, source: Path) -> Contestant:
    def run(out: Path) -> float:
        name, seconds = run_to_completion(spec, source.name)
        output_of("mc", "mirror", "-q", f"cluster/benchmark/{name}", out)
        output_of("mc", "rm", "-r", "--force", f"cluster/benchmark/{name}")
        output_of("kubectl", "delete", f"mrj/{name}")
        return seconds

    return run


def jobs(harness: Harness) -> None:
    cases = [
        ("word count of 1 MB", "wordcount", WORD_COUNT, harness.data("text", 1)),
        ("word count", "wordcount", WORD_COUNT, harness.data("text")),
        ("sort", "sort", SORT, harness.data("tera")),
    ]
    # YARN runs first, so that it does not share the cores with the sandbox.
    yarn = {}
    for title, job, _, source in cases if "yarn" not in harness.options.skip else []:
        out = harness.folder / "yarn"
        yarn[title] = harness.peer("yarn", job, source)(out), harness.digest(out)
        subprocess.run(["rm", "-r", out], check=True)
    with sandbox():
        output_of("mc", "mb", "cluster/benchmark")
        for title, job, spec, source in cases:
            output_of("mc", "mirror", "-q", source, f"cluster/benchmark/{source.name}")
            seconds, digest = yarn.get(title, (None, None))
            ours = harness.race(f"Sandbox: {title}", {"kmr": on_cluster(spec, source)}, job == "sort", expected=digest)
            if seconds:
                print(f"  {'yarn':32} {seconds:7.2f} s  {seconds / ours['kmr']:6.2f} x kmr", flush=True)


def chain(harness: Harness) -> None:
    """What a step costs by itself: each passes 1 MB through a mapper, a shuffle and a reducer."""
    source = harness.data("text", 1)

    def steps(count: int) -> Contestant:
        step = {"streaming": {"mapper": "cat", "reducer": "cat"}}
        return on_cluster({"steps": [{"name": f"step-{number}"} | step for number in range(count)]}, source)

    with sandbox():
        output_of("mc", "mb", "cluster/benchmark")
        output_of("mc", "mirror", "-q", source, f"cluster/benchmark/{source.name}")
        harness.race("Sandbox: a chain of tiny steps", {"one step": steps(1), "five steps": steps(5)})


def operator(_: Harness) -> None:
    with sandbox():
        output_of("kubectl", "apply", "-f", "-", input=NO_SCHEDULER)
        kubectl = ["kubectl", "-n", "kube-mapreduce"]
        output_of(*kubectl, "set", "resources", "deployment/kmr-operator", "--limits=cpu=1,memory=512Mi")
        output_of(*kubectl, "rollout", "status", "deployment/kmr-operator")
        newest = output_of(
            *kubectl,
            "get",
            "pods",
            "-l",
            "app.kubernetes.io/component=operator",
            "--sort-by=.metadata.creationTimestamp",
            "-o",
            "jsonpath={.items[-1].metadata.name}",
        )
        output_of(
            *kubectl, "wait", "lease/kmr-operator", "--timeout=1m", f"--for=jsonpath={{.spec.holderIdentity}}={newest}"
        )
        subprocess.run([SANDBOX, "hub", sys.executable, "-B", ROOT / "benchmarks/operator_load.py"], check=True)
