package io.kubemapreduce.e2e;

import static io.kubemapreduce.e2e.cluster.AppliedJob.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.hash.Hashing;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.kubemapreduce.e2e.cluster.AppliedJob;
import io.kubemapreduce.e2e.cluster.Bucket;
import io.kubemapreduce.e2e.cluster.Testbed;
import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.json.Json;
import io.minio.errors.MinioException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A word count of five maps and two reduces, which run in order. A task waits at its start while
 * the job's bucket has the object {@code hold/TASK}, so a test can strike at a known moment.
 */
final class GatedJob {
  private static final int MAPS = 5;

  /** A pod with so little to do would spend most of its time in the optimising compiler. */
  private static final String LIGHT_POD =
      """
      resources: {requests: {cpu: 100m}}, podTemplate: {spec: {containers: \
      [{name: task, env: [{name: JAVA_TOOL_OPTIONS, value: '-XX:TieredStopAtLevel=1'}]}]}}""";

  private static final String SPEC =
      Testbed.STORAGE
          + """
    input: {paths: ['s3://%1$s/in'], splitSize: 64Ki}
    streaming:
      mapper: >-
        bash gate && awk '{ for (i = 1; i <= NF; i++) print $i "\\t1"; words += NF }
        END { print "reporter:counter:test,words," words > "/dev/stderr" }'
      reducer: >-
        bash gate && awk '$1 "" != word { if (n) print word "\\t" n; word = $1 ""; n = 0; keys++ } { n += $2 }
        END { print word "\\t" n; print "reporter:counter:test,keys," keys > "/dev/stderr" }'
    files:
      - name: gate
        content: |
          is_open() (
            exec 3<>/dev/tcp/minio.default.svc/9000
            printf 'HEAD /%1$s/hold/%%s HTTP/1.0\\r\\nHost: minio\\r\\n\\r\\n' "$KMR_TASK" >&3
            read -r _ status _ <&3 && [[ $status == 404 ]]
          ) 2>/dev/null
          is_open || echo "holding $KMR_TASK" >&2
          until is_open; do sleep 0.5; done
    map: {parallelism: 1, %2$s}
    reduce: {partitions: 2, parallelism: 1, %2$s}
    output: {path: 's3://%1$s/out'}
    maxAttempts: 1
    backupAttempts: false
    """;

  /** What no fault may change: the part files, and the counts of records and the program's own. */
  private record Result(Map<String, String> parts, Map<String, Long> counters) {}

  private static Result undisturbed;

  private final Testbed testbed;
  private final String name;
  private final Bucket bucket;
  private final Corpus corpus = new Corpus(5);
  private final Set<String> podsSeenHolding = new HashSet<>();
  private AppliedJob job;

  /** Prepares a bucket of that name, with those tasks held. */
  GatedJob(Testbed testbed, String name, String... held) throws Exception {
    this.testbed = testbed;
    this.name = name;
    bucket = testbed.bucket(name);
    bucket.openToAll();
    bucket.put("in", corpus.next((MAPS << 16) - 1000));
    for (String task : held) {
      bucket.put("hold/" + task, "held");
    }
  }

  AppliedJob start() throws IOException {
    return start("default", name, "{}");
  }

  /** Applies the job, with the changes merged into its spec. */
  AppliedJob start(String namespace, String jobName, String changes) throws IOException {
    YAMLMapper yaml = new YAMLMapper();
    JsonNode spec =
        yaml.readerForUpdating(yaml.readTree(SPEC.formatted(name, LIGHT_POD))).readTree(changes);
    job = testbed.apply(namespace, jobName, spec.toString());
    return job;
  }

  Bucket bucket() {
    return bucket;
  }

  /** Waits for a pod to hold the task, and returns it. No pod is returned twice for one task. */
  Pod awaitHeld(String task) {
    Pod pod =
        eventually()
            .ignoreException(KubernetesClientException.class)
            .until(
                () -> {
                  assertThat(job.status())
                      .matches(status -> status == null || !status.hasEnded(), "still runs");
                  return job.pods(TaskId.parse(task).role().label()).stream()
                      .filter(
                          found -> !podsSeenHolding.contains(task + found.getMetadata().getUid()))
                      .filter(found -> found.getStatus().getPhase().equals("Running"))
                      .filter(
                          found ->
                              testbed
                                  .client()
                                  .pods()
                                  .resource(found)
                                  .getLog()
                                  .contains("holding " + task))
                      .findFirst();
                },
                Optional::isPresent)
            .orElseThrow();
    podsSeenHolding.add(task + pod.getMetadata().getUid());
    return pod;
  }

  /** The journal is written once a second, and work that is not in it dies with its coordinator. */
  void awaitJournaled(String task) {
    eventually()
        .until(
            () -> {
              for (String page : bucket.keys("out/_kmr/" + job.uid() + "/journal-")) {
                if (bucket.read(page).contains(task)) {
                  return true;
                }
              }
              return false;
            });
  }

  void release(String task) throws MinioException {
    bucket.delete("hold/" + task);
  }

  /** Waits for the job to succeed, and compares its result with that of an undisturbed run. */
  void assertEndsUndisturbed() throws Exception {
    Result expected = undisturbed(testbed);
    assertThat(awaitResult()).isEqualTo(expected);
    assertThat(unfinishedUploads()).isZero();
  }

  /** Returns the maps that finished more than once, as an ended job's history tells. */
  List<String> mapsRedone() throws Exception {
    Multiset<TaskId> maps = Multisets.filter(tasksFinished(), TaskId::isMap);
    assertThat(maps.elementSet()).hasSize(MAPS);
    return maps.stream()
        .filter(task -> maps.count(task) > 1)
        .distinct()
        .map(TaskId::toString)
        .toList();
  }

  /** Returns each task of an ended job as often as it finished. */
  Multiset<TaskId> tasksFinished() throws Exception {
    return Json.read(bucket.readBytes("out/_kmr/" + job.uid() + "/history"), History.class)
        .entriesOf(JournalEntry.AttemptSucceeded.class)
        .map(success -> success.result().attempt().task())
        .collect(Collectors.toCollection(HashMultiset::create));
  }

  List<String> wordCounts() {
    return corpus.wordCounts();
  }

  /** Counts the uploads of the first part file. MinIO lists uploads only by their exact key. */
  long unfinishedUploads() throws IOException {
    URI list =
        URI.create("%s/%s?uploads&prefix=out/part-r-00000".formatted(testbed.s3Endpoint(), name));
    try (InputStream answer = list.toURL().openStream()) {
      return Pattern.compile("<Upload>")
          .matcher(new String(answer.readAllBytes(), UTF_8))
          .results()
          .count();
    }
  }

  /** Checks the output against the counts that the corpus kept. */
  void assertCountsAreRight() throws Exception {
    assertThat(bucket.outputLines("out").stream().sorted().toList()).isEqualTo(corpus.wordCounts());
  }

  private Result awaitResult() throws Exception {
    Map<String, Long> counters = new TreeMap<>(job.awaitSuccess().counters());
    counters.keySet().removeIf(counter -> !counter.matches("test\\..*|(MAP|REDUCE)_.*PUT_RECORDS"));
    Map<String, String> parts = new TreeMap<>();
    for (String part : bucket.keys("out/part-")) {
      parts.put(part, Hashing.sha256().hashBytes(bucket.readBytes(part)).toString());
    }
    return new Result(parts, counters);
  }

  private static synchronized Result undisturbed(Testbed testbed) throws Exception {
    if (undisturbed == null) {
      GatedJob reference = new GatedJob(testbed, "undisturbed-" + ProcessHandle.current().pid());
      reference.start();
      Result result = reference.awaitResult();
      reference.assertCountsAreRight();
      assertThat(result.counters())
          .containsKeys("test.words", "test.keys", "MAP_INPUT_RECORDS", "REDUCE_OUTPUT_RECORDS");
      undisturbed = result;
    }
    return undisturbed;
  }
}
