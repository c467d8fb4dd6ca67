package io.kubemapreduce.operator.observe;

import static io.kubemapreduce.operator.Fixtures.NOON;
import static io.kubemapreduce.operator.Fixtures.PODS;
import static io.kubemapreduce.operator.Fixtures.mapper;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.kubemapreduce.crds.job.JobDefaults;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.operator.Fixtures;
import io.kubemapreduce.operator.pod.Labels;
import io.kubemapreduce.operator.pod.UnusableSpecException;
import io.kubemapreduce.operator.status.Statuses;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImagePinsTest {
  private static final String SIDECAR =
      "map: {podTemplate: {spec: {initContainers: [{name: side, image: 'side:1'}]}}}";

  private static Pod worker(String moreSpec, Map<String, String> ids) throws UnusableSpecException {
    MapReduceJob job = Fixtures.job(moreSpec);
    job.setStatus(Statuses.withImageIds(Statuses.first(job, JobDefaults.NONE, NOON), ids));
    return PODS.worker(job, mapper("map-0"), 1, "10.0.0.1:7070");
  }

  private static String started(String container, String id) {
    return "[{name: %s, imageID: '%s', state: {running: {}}}]".formatted(container, id);
  }

  private static ObservedPod running(String id) {
    return Fixtures.worker("map-0", 1, "containerStatuses: " + started("task", id));
  }

  @ParameterizedTest
  @CsvSource({
    "python:3,            registry.test/library/python@sha256:a,            python:3@sha256:a",
    "host.test:5000/job,  host.test:5000/job@sha256:a,                      host.test:5000/job@sha256:a",
    "python:3,            docker-pullable://python@sha256:a,                python:3@sha256:a",
    "python@sha256:b,     sha256:a,                                         python@sha256:b",
    "python:3,            sha256:a,                                         python:3",
    "python:3,            registry.test/library/import-2030-01-01@sha256:a, python:3",
  })
  void aLaterPodHasTheDigestIfItCanBePulledAndElseWaitsToBeChecked(
      String name, String id, String expected) throws Exception {
    Pod pod = worker("image: '" + name + "'", Map.of(name, id, "kmr:test", "kmr@sha256:c"));

    assertThat(pod.getSpec().getInitContainers())
        .extracting("image")
        .containsExactly("kmr:test@sha256:c");
    assertThat(pod.getSpec().getContainers()).extracting("image").containsExactly(expected);
    assertThat(new ObservedPod(pod, false, false).awaitsIntroduction())
        .isEqualTo(!expected.contains("@"));
  }

  @Test
  void aWorkerIsAdmittedOnceAllItsImagesAreKnownAndRecorded() throws Exception {
    String side = "initContainerStatuses: " + started("side", "sha256:s");
    ObservedPod starting = Fixtures.withStatus(worker(SIDECAR, Map.of()), side);
    ObservedPod ready =
        Fixtures.withStatus(
            worker(SIDECAR, Map.of()),
            side + ", containerStatuses: " + started("task", "sha256:a"));

    ImagePins early = new ImagePins(Map.of()).extendedBy(List.of(starting));
    ImagePins pins = early.extendedBy(List.of(ready, running("sha256:b")));

    assertThat(pins.ids()).isEqualTo(Map.of("side:1", "sha256:s", "kmr:test", "sha256:a"));
    assertThat(pins.admit(starting)).isFalse();
    assertThat(early.admit(ready)).isFalse();
    assertThat(pins.admit(ready)).isTrue();
  }

  @Test
  void anotherVersionOfALoadedImageEndsTheJob() {
    ImagePins pins = new ImagePins(Map.of("kmr:test", "import-1@sha256:a"));
    ObservedPod moved = running("import-2@sha256:b");

    assertThat(pins.admit(running("import-2@sha256:a"))).isTrue();
    assertThat(pins.admit(moved)).isFalse();
    assertThat(pins.callForReplacing(moved)).isFalse();
    assertThat(pins.violationBy(moved).orElseThrow().message())
        .contains("\"kmr:test\"", "sha256:b");
  }

  @Test
  void aPodFromBeforeAnUpgradeNeitherSetsAnIdNorBreaksOne() {
    ObservedPod old = Fixtures.outdated(running("sha256:a"));

    assertThat(new ImagePins(Map.of()).extendedBy(List.of(old)).ids()).isEmpty();
    assertThat(new ImagePins(Map.of("kmr:test", "sha256:b")).violationBy(old)).isEmpty();
  }

  @Test
  void anotherVersionOfAPulledImageCostsOnlyThePod() {
    ImagePins pins = new ImagePins(Map.of("kmr:test", "kmr@sha256:a"));
    ObservedPod moved = running("kmr@sha256:b");

    assertThat(pins.admit(moved)).isFalse();
    assertThat(pins.callForReplacing(moved)).isTrue();
    assertThat(pins.violationBy(moved)).isEmpty();
  }

  @Test
  void aWorkerThatHasPassedIsJudgedAgainOnlyForARestart() {
    ImagePins pins = new ImagePins(Map.of("kmr:test", "kmr@sha256:a"));
    ObservedPod working = running("kmr@sha256:b");
    working.pod().getMetadata().getAnnotations().put(Labels.INTRODUCTION, "10.0.0.1:7070");
    assertThat(pins.violationBy(working)).isEmpty();

    working.status().getContainerStatuses().get(0).setRestartCount(1);
    assertThat(pins.violationBy(working)).isPresent();
  }
}
