package io.kubemapreduce.cli.cluster;

import com.google.common.collect.EvictingQueue;
import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.pod.AttemptEvent;
import io.kubemapreduce.runtime.model.pod.AttemptEvent.Kind;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.Stream;

/**
 * What a worker logged during an attempt that failed.
 *
 * @param lines the first, which names the input, and then the last ones
 */
public record FailedAttempt(AttemptId id, String pod, List<String> lines) {
  private static final int KEPT_LINES = 200;

  /**
   * Finds them in a worker's log.
   *
   * @param podFailed if so, an attempt with which the log breaks off has failed too
   */
  public static List<FailedAttempt> in(BufferedReader log, String pod, boolean podFailed)
      throws IOException {
    List<FailedAttempt> failed = new ArrayList<>();
    Section section = null;
    for (String line = log.readLine(); line != null; line = log.readLine()) {
      Optional<AttemptEvent> event = AttemptEvent.in(line);
      if (event.isPresent() && event.get().kind() == Kind.STARTED) {
        if (section != null && section.last == Kind.FAILED) {
          failed.add(section.in(pod));
        }
        section = new Section(event.get().attempt(), line);
      } else if (section != null) {
        section.lastLines.add(line);
        event.ifPresent(section::note);
      }
    }
    if (section != null
        && (section.last == Kind.FAILED || (podFailed && section.last == Kind.STARTED))) {
      failed.add(section.in(pod));
    }
    return failed;
  }

  private static final class Section {
    private final AttemptId id;
    private final String firstLine;
    private final Queue<String> lastLines = EvictingQueue.create(KEPT_LINES);
    private Kind last = Kind.STARTED;

    Section(AttemptId id, String firstLine) {
      this.id = id;
      this.firstLine = firstLine;
    }

    void note(AttemptEvent event) {
      if (event.attempt().equals(id)) {
        last = event.kind();
      }
    }

    FailedAttempt in(String pod) {
      return new FailedAttempt(
          id, pod, Stream.concat(Stream.of(firstLine), lastLines.stream()).toList());
    }
  }
}
