package io.kubemapreduce.cli.cluster;

import com.google.common.collect.EvictingQueue;
import io.kubemapreduce.runtime.model.id.AttemptId;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a worker logged during an attempt that failed.
 *
 * @param lines the first, which names the input, and then the last ones
 */
public record FailedAttempt(AttemptId id, String pod, List<String> lines) {
  private static final int KEPT_LINES = 200;
  private static final Pattern START =
      Pattern.compile("\\bWorker - .*?Starting ((?:map|reduce)-\\d{1,9}\\.\\d{1,9}\\.\\d{1,9})\\b");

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
      Matcher start = START.matcher(line);
      if (start.find()) {
        if (section != null && section.hasFailed) {
          failed.add(section.in(pod));
        }
        section = new Section(AttemptId.parse(start.group(1)), line);
      } else if (section != null) {
        section.add(line);
      }
    }
    if (section != null && (section.hasFailed || (podFailed && !section.hasEnded))) {
      failed.add(section.in(pod));
    }
    return failed;
  }

  private static final class Section {
    private final AttemptId id;
    private final String firstLine;
    private final Queue<String> lastLines = EvictingQueue.create(KEPT_LINES);
    private boolean hasFailed;
    private boolean hasEnded;

    Section(AttemptId id, String firstLine) {
      this.id = id;
      this.firstLine = firstLine;
    }

    void add(String line) {
      lastLines.add(line);
      hasFailed |= line.contains(id + " failed");
      hasEnded |= line.contains("Finished " + id) || line.contains("Stopping " + id);
    }

    FailedAttempt in(String pod) {
      return new FailedAttempt(
          id, pod, Stream.concat(Stream.of(firstLine), lastLines.stream()).toList());
    }
  }
}
