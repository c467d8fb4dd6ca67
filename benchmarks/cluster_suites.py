"""Races on the sandbox, which stays up from its first use until the command ends."""

import atexit
import functools
import itertools
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import usage
from harness import (
    ROOT,
    SORT,
    WORD_COUNT,
    Contestant,
    Failure,
    Harness,
    Spec,
    job_yaml,
    lines_digest,
    output_of,
    sorted_digest,
)
from usage import Usage

SANDBOX = ROOT / "e2e/sandbox"
STORAGE = {"endpoint": "http://minio.default.svc:9000", "credentialsSecret": "minio"}
BUCKET = "benchmark"
NUMBERS = itertools.count()
ONE_POD_OF_TWO_CPUS = {
    "parallelism": 1,
    "resources": {"requests": {"cpu": "2", "memory": "2Gi"}, "limits": {"memory": "2Gi"}},
}


@functools.cache
def start_sandbox() -> None:
    atexit.register(output_of, SANDBOX, "down")
    output_of(SANDBOX, "up")
    variables = output_of("bash", "-c", 'eval "$("$0" env)" && env -0', SANDBOX)
    os.environ.update(entry.partition("=")[::2] for entry in variables.split("\0") if entry)
    output_of("mc", "mb", in_minio(""))


def in_minio(folder: str) -> str:
    return f"cluster/{BUCKET}/{folder}"


def patch_new_pods(name: str, condition: str, operation: str, path: str, value: str) -> None:
    """Has the API server change the jobs' pods that meet a condition in CEL."""
    head = {"apiVersion": "admissionregistration.k8s.io/v1beta1", "metadata": {"name": name}}
    patch = f'[JSONPatch{{op: "{operation}", path: "{path}", value: "{value}"}}]'
    policy = {
        "reinvocationPolicy": "Never",
        "matchConstraints": {
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "default"}},
            "resourceRules": [
                {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
            ],
        },
        "matchConditions": [{"name": name, "expression": condition}],
        "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": patch}}],
    }
    for kind, spec in ("MutatingAdmissionPolicy", policy), ("MutatingAdmissionPolicyBinding", {"policyName": name}):
        output_of("kubectl", "apply", "-f", "-", input=json.dumps(head | {"kind": kind, "spec": spec}))


def overcommit() -> None:
    """On a machine of two cores, a node that runs an agent has no room for a pod of two CPUs. So the scheduler is told
    of less. The operator has given the pod its slots by then, and no limit holds it back."""
    asks_for_two = 'dyn(object.spec.containers[0]).?resources.?requests.?cpu.orValue("") == "2"'
    patch_new_pods("overcommit", asks_for_two, "replace", "/spec/containers/0/resources/requests/cpu", "1500m")


def run_to_completion(spec: Spec, source: str, output: str) -> Usage:
    """Takes folders in MinIO. Measures from kubectl apply to the job's end, and then deletes the job."""
    name = f"job-{next(NUMBERS)}"
    paths = {
        "input": {"paths": [f"s3://{BUCKET}/{source}"]},
        "output": spec.get("output", {}) | {"path": f"s3://{BUCKET}/{output}"},
    }

    def run() -> None:
        output_of("kubectl", "apply", "-f", "-", input=job_yaml(name, spec | paths | {"storage": STORAGE}))
        ended = ["kubectl", "wait", "--for=jsonpath={.status.completionTime}", "--timeout=5m", f"mrj/{name}"]
        subprocess.run(ended, stdout=subprocess.DEVNULL, check=False)  # The status says more than a timeout.

    try:
        used = usage.of_sandbox(run)
        status = json.loads(output_of("kubectl", "get", f"mrj/{name}", "-o", "json")).get("status", {})
        if status.get("phase") != "Succeeded":
            raise Failure(f"the job is {status.get('phase')}: {status.get('message')}")
        return used
    finally:
        output_of("kubectl", "delete", "--ignore-not-found", f"mrj/{name}")
        output_of("kubectl", "delete", "--ignore-not-found", "pods", "-l", f"kubemapreduce.io/job={name}")


class Course:
    """An input in MinIO. Of its jobs' outputs it keeps the latest, and fetches that only for a digest."""

    def __init__(self, source: Path, digest: Callable[[Path], str] = lines_digest) -> None:
        self.source = source.name
        self.local_digest = digest
        self.output = ""
        output_of("mc", "mirror", "-q", source, in_minio(self.source))

    def contestant(self, spec: Spec) -> Contestant:
        def run(_: Path) -> Usage:
            earlier, self.output = self.output, ""
            if earlier:
                output_of("mc", "rm", "-r", "--force", in_minio(f"{earlier}/"))
            output = f"output-{next(NUMBERS)}"
            used = run_to_completion(spec, self.source, output)
            self.output = output
            return used

        return run

    def digest(self, out: Path) -> str:
        output_of("mc", "mirror", "-q", in_minio(f"{self.output}/"), out)
        return self.local_digest(out)


def on_yarn(harness: Harness, job: str, source: Path, digest: Callable[[Path], str]) -> tuple[list[Usage], str]:
    """Returns the runs, and their answer."""
    runs, out = [], harness.folder / "yarn"
    for _ in range(min(harness.options.repeats, harness.options.slow_repeats)):
        shutil.rmtree(out, ignore_errors=True)
        os.sync()
        runs.append(harness.peer("yarn", job, source)(out))
        harness.report.progress(f"{job} of {source.name}", "yarn", runs[-1])
    return runs, digest(out)


def jobs(harness: Harness) -> None:
    tiny = harness.data("text", 1)
    cases = {
        "Word count, on Kubernetes": ("wordcount", WORD_COUNT, harness.data("text"), lines_digest),
        "Sort, on Kubernetes": ("sort", SORT, harness.data("tera"), sorted_digest),
        "Word count of 1 MiB, on Kubernetes": ("wordcount", WORD_COUNT, tiny, lines_digest),
    }
    # YARN runs first, so that it does not share the cores with the sandbox.
    yarn = {
        title: on_yarn(harness, job, source, digest)
        for title, (job, _, source, digest) in cases.items()
        if "yarn" not in harness.options.skip
    }
    start_sandbox()
    overcommit()
    Course(tiny).contestant(WORD_COUNT)(harness.folder)  # YARN too has had a tiny job before the timed one.
    for title, (job, spec, source, digest) in cases.items():
        course = Course(source, digest)
        two_cpus = spec | {"map": ONE_POD_OF_TWO_CPUS, "reduce": spec["reduce"] | ONE_POD_OF_TWO_CPUS}
        ours = {"kmr": course.contestant(spec), "two-cpus": course.contestant(two_cpus)}
        yarns_runs, answer = yarn.get(title) or ([], harness.answer(job, source))
        runs = harness.laps(title, ours, course.digest, dict.fromkeys(ours, answer))
        harness.report.race(title, runs | ({"yarn": yarns_runs} if yarns_runs else {}))


def chain(harness: Harness) -> None:
    """What a step costs by itself: each passes 1 MiB through a mapper, a shuffle and a reducer."""
    start_sandbox()
    course = Course(harness.data("text", 1))

    def steps(count: int) -> Contestant:
        step = {"streaming": {"mapper": "cat", "reducer": "cat"}}
        return course.contestant({"steps": [{"name": f"step-{number}"} | step for number in range(count)]})

    harness.race("Tiny steps, on Kubernetes", {"One step": steps(1), "Five steps": steps(5)}, course.digest)


def operator(_: Harness) -> None:
    start_sandbox()
    patch_new_pods("no-scheduler", "true", "add", "/spec/schedulerName", "nobody")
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
