package io.kubemapreduce.cli.report;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A job's attempts over time, with a row for each node. Its size does not grow with the job's: past
 * a limit, nodes share rows and attempts share marks.
 *
 * @param ticks the labels of the time axis, evenly spaced
 * @param isMerged whether a mark may stand for several attempts
 */
record Timeline(List<Timeline.Row> rows, List<String> ticks, boolean isMerged) {
  private static final int MAX_ROWS = 30;
  private static final int MAX_SINGLE_MARKS = 2_000;
  private static final int COLUMNS = 200;
  private static final int TICKS = 4;

  /** Attempts that overlap lie in different lanes. */
  record Row(String label, List<List<Mark>> lanes) {}

  record Mark(String left, String width, Attempt.Kind kind, String title) {}

  private record Span(long start, long length) {
    String at(long millis) {
      return Figures.percent(millis - start, length);
    }

    int column(long millis) {
      return (int) Math.min(COLUMNS - 1, (millis - start) * COLUMNS / length);
    }
  }

  static Timeline of(List<Attempt> attempts) {
    long start =
        attempts.stream().mapToLong(attempt -> attempt.span().startMillis()).min().orElse(0);
    long end = attempts.stream().mapToLong(attempt -> attempt.span().endMillis()).max().orElse(0);
    Span span = new Span(start, Math.max(1, end - start));
    Map<String, List<Attempt>> byNode =
        attempts.stream()
            .collect(
                Collectors.groupingBy(
                    attempt -> attempt.span().node(), TreeMap::new, Collectors.toList()));
    boolean isMerged = attempts.size() > MAX_SINGLE_MARKS || byNode.size() > MAX_ROWS;
    List<Row> rows = new ArrayList<>();
    for (List<String> nodes :
        Lists.partition(List.copyOf(byNode.keySet()), (byNode.size() - 1) / MAX_ROWS + 1)) {
      List<Attempt> own =
          nodes.stream().flatMap(node -> byNode.getOrDefault(node, List.of()).stream()).toList();
      String label = nodes.get(0) + (nodes.size() == 1 ? "" : " +" + (nodes.size() - 1));
      rows.add(new Row(label, isMerged ? List.of(merged(own, span)) : lanes(own, span)));
    }
    List<String> ticks =
        IntStream.rangeClosed(0, TICKS)
            .mapToObj(i -> Figures.time(span.length() * i / TICKS))
            .toList();
    return new Timeline(rows, ticks, isMerged);
  }

  private static List<List<Mark>> lanes(List<Attempt> attempts, Span span) {
    List<List<Mark>> lanes = new ArrayList<>();
    List<Long> ends = new ArrayList<>();
    for (Attempt attempt :
        attempts.stream()
            .sorted(Comparator.comparingLong(each -> each.span().startMillis()))
            .toList()) {
      long start = attempt.span().startMillis();
      int lane = Iterables.indexOf(ends, end -> end <= start);
      if (lane < 0) {
        lane = lanes.size();
        lanes.add(new ArrayList<>());
        ends.add(0L);
      }
      ends.set(lane, attempt.span().endMillis());
      String title =
          "%s%s: %s, %s%s"
              .formatted(
                  attempt.id(),
                  attempt.step().isEmpty() ? "" : " (" + attempt.step() + ")",
                  attempt.kind().label(),
                  Figures.time(attempt.millis()),
                  attempt.whyItRan());
      lanes
          .get(lane)
          .add(
              new Mark(
                  span.at(start),
                  Figures.percent(attempt.millis(), span.length()),
                  attempt.kind(),
                  title));
    }
    return lanes;
  }

  /** Colours each slice of time by its commonest kind, unless an attempt came to nothing in it. */
  private static List<Mark> merged(List<Attempt> attempts, Span span) {
    Map<Integer, Multiset<Attempt.Kind>> columns = new TreeMap<>();
    for (Attempt attempt : attempts) {
      int last = span.column(attempt.span().endMillis());
      int first = attempt.hasResult() ? span.column(attempt.span().startMillis()) : last;
      for (int column = first; column <= last; column++) {
        columns
            .computeIfAbsent(column, any -> EnumMultiset.create(Attempt.Kind.class))
            .add(attempt.kind());
      }
    }
    List<Mark> marks = new ArrayList<>();
    columns.forEach(
        (column, kinds) -> {
          Attempt.Kind shown =
              Stream.of(Attempt.Kind.FAILED, Attempt.Kind.LOST)
                  .filter(kinds::contains)
                  .findFirst()
                  .orElseGet(
                      () ->
                          Collections.max(
                              kinds.elementSet(), Comparator.comparingInt(kinds::count)));
          String title = "%d of %d: %s".formatted(kinds.count(shown), kinds.size(), shown.label());
          marks.add(
              new Mark(
                  Figures.percent(column, COLUMNS), Figures.percent(1, COLUMNS), shown, title));
        });
    return marks;
  }
}
