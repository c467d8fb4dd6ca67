package io.kubemapreduce.e2e;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Gives each kind of S3 request every quick fault once, in a seeded order, and random ones after
 * that.
 */
final class FaultPlan implements Function<String, FaultyProxy.Fault> {
  private static final List<FaultyProxy.Fault> FAULTS =
      List.copyOf(EnumSet.range(FaultyProxy.Fault.INTERNAL_ERROR, FaultyProxy.Fault.LOST_ANSWER));

  /** A request goes through after so many, which keeps the pauses between retries short. */
  private static final int MAX_FAULTS_IN_A_ROW = 3;

  /** The requests that a job makes. The first that matches counts. */
  enum Kind {
    LIST("GET .*list-type=.*"),
    READ("GET /[^/]*/in/.*"),
    JOURNAL("PUT .*/journal-.*"),
    BEGIN("POST .*\\?uploads.*"),
    PART("PUT .*partNumber=.*"),
    COMPLETE("POST .*uploadId=.*"),
    MARKER("PUT .*"),
    DELETE("DELETE .*"),
    OTHER(".*");

    private final Pattern request;

    Kind(String request) {
      this.request = Pattern.compile(request);
    }

    static Kind of(String request) {
      return Arrays.stream(values())
          .filter(kind -> kind.request.matcher(request).matches())
          .findFirst()
          .orElseThrow();
    }
  }

  private final Random random;
  private final Duration outage;
  private final Map<Kind, List<FaultyProxy.Fault>> owed = new EnumMap<>(Kind.class);
  private final Map<Kind, Integer> faultsInARow = new EnumMap<>(Kind.class);
  private boolean hasAnswered;
  private Optional<Instant> outageEnd = Optional.empty();

  /** The outage begins when the first part is sent. */
  FaultPlan(long seed, Duration outage) {
    this.outage = outage;
    random = new Random(seed);
    for (Kind kind : Kind.values()) {
      List<FaultyProxy.Fault> faults = new ArrayList<>(FAULTS);
      Collections.shuffle(faults, random);
      owed.put(kind, faults);
    }
  }

  @Override
  public synchronized FaultyProxy.Fault apply(String request) {
    Kind kind = Kind.of(request);
    if (!hasAnswered) {
      hasAnswered = true; // A local run soon gives up on a service that has never answered.
      return FaultyProxy.Fault.NONE;
    }
    if (kind == Kind.PART && outageEnd.isEmpty()) {
      outageEnd = Optional.of(Instant.now().plus(outage));
    }
    if (outageEnd.filter(Instant.now()::isBefore).isPresent()) {
      return FaultyProxy.Fault.CUT_REQUEST;
    }
    List<FaultyProxy.Fault> faults = owed.get(kind);
    if (faultsInARow.merge(kind, 1, Integer::sum) > MAX_FAULTS_IN_A_ROW
        || (faults.isEmpty() && random.nextInt(4) > 0)) {
      faultsInARow.remove(kind);
      return FaultyProxy.Fault.NONE;
    }
    return faults.isEmpty() ? FAULTS.get(random.nextInt(FAULTS.size())) : faults.remove(0);
  }

  /** Returns the faults that some kind of request has yet to meet. */
  synchronized List<String> unmet() {
    return owed.entrySet().stream()
        .flatMap(kind -> kind.getValue().stream().map(fault -> kind.getKey() + " " + fault))
        .toList();
  }
}
