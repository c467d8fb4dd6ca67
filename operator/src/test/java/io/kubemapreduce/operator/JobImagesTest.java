package io.kubemapreduce.operator;

import static io.kubemapreduce.operator.Fixtures.NOON;
import static io.kubemapreduce.operator.Fixtures.PODS;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubemapreduce.crds.job.JobDefaults;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.operator.observe.ObservedPod;
import io.kubemapreduce.operator.pod.UnusableSpecException;
import io.kubemapreduce.operator.status.Statuses;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.sync.ImageVersions;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobImagesTest {
  private static final String IMAGES =
      """
      image: 'py:3',
      map: {podTemplate: {spec: {initContainers: [{name: a, image: 'side:1'}, {name: b, image: 'fixed@sha256:f'}]}}},
      reduce: {partitions: %d, podTemplate: {spec: {initContainers: [{name: a, image: 'sink:1'}]}}}""";
  private static final Map<String, String> PRODUCT = Map.of("kmr:test", "mirror.test/kmr@sha256:p");
  private static final Map<String, String> OF_MAPS =
      Map.of("py:3", "sha256:a", "side:1", "sha256:b");

  private static MapReduceJob job(String moreSpec, Map<String, String> ids) {
    MapReduceJob job = Fixtures.job(moreSpec);
    job.setStatus(Statuses.withImageIds(Statuses.first(job, JobDefaults.NONE, NOON), ids));
    return job;
  }

  private static Optional<ImageVersions> versions(MapReduceJob job, ObservedPod... pods) {
    return new JobImages(job, "kmr:test", List.of(pods)).versions();
  }

  private static Map<String, String> both(Map<String, String> some, Map<String, String> more) {
    Map<String, String> all = new HashMap<>(some);
    all.putAll(more);
    return all;
  }

  private static ObservedPod mapper(MapReduceJob job, String status) throws UnusableSpecException {
    return Fixtures.withStatus(PODS.worker(job, WorkerRequest.early(Role.MAP), 1, ""), status);
  }

  @Test
  void theProductIsItsDigestWhateverRepositoryTheNodeNames() {
    ImageVersions expected = new ImageVersions("sha256:p", Map.of(), Map.of());

    assertThat(versions(job("", Map.of()))).isEmpty();
    assertThat(versions(job("", PRODUCT))).hasValue(expected);
    assertThat(versions(job("image: 'kmr:test'", PRODUCT))).hasValue(expected);
    assertThat(new JobImages(job("", Map.of()), "kmr:1@sha256:p", List.of()).versions())
        .hasValue(expected);
  }

  @Test
  void theMapPodsImagesComeFirstAndTheReducePodsLater() {
    Map<String, String> ofAll = both(OF_MAPS, Map.of("sink:1", "sha256:c"));

    assertThat(versions(job(IMAGES.formatted(1), both(PRODUCT, Map.of("py:3", "sha256:a")))))
        .isEmpty();
    assertThat(versions(job(IMAGES.formatted(1), both(PRODUCT, OF_MAPS))))
        .hasValue(new ImageVersions("sha256:p", OF_MAPS, null));
    assertThat(versions(job(IMAGES.formatted(1), both(PRODUCT, ofAll))))
        .hasValue(new ImageVersions("sha256:p", OF_MAPS, ofAll));
    assertThat(versions(job(IMAGES.formatted(0), both(PRODUCT, OF_MAPS))))
        .hasValue(new ImageVersions("sha256:p", OF_MAPS, OF_MAPS));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "phase: Running, containerStatuses: [{name: task, state: {running: {}}}]",
        "phase: Failed, initContainerStatuses: [{name: kmr-runtime, state: {terminated: {exitCode: 1}}}]"
      })
  void anImageThatShowsNoIdIsLikeThatOfNoOtherJob(String status) throws Exception {
    MapReduceJob tonight = job("image: 'py:3'", PRODUCT);
    MapReduceJob tomorrow = job("image: 'py:3'", PRODUCT);
    tomorrow.getMetadata().setUid("another");

    assertThat(versions(tonight, mapper(tonight, status)).orElseThrow().ofMaps())
        .containsOnlyKeys("py:3")
        .isNotEqualTo(versions(tomorrow, mapper(tomorrow, status)).orElseThrow().ofMaps());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "phase: Pending",
        "phase: Failed, reason: OutOfcpu",
        "phase: Running, containerStatuses: [{name: task, imageID: 'sha256:a', state: {running: {}}}]"
      })
  void anIdThatMayYetBeRecordedIsWaitedFor(String status) throws Exception {
    MapReduceJob job = job("image: 'py:3'", PRODUCT);

    assertThat(versions(job, mapper(job, status))).isEmpty();
  }
}
