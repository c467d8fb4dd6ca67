package io.kubemapreduce.cli.report;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import io.kubemapreduce.runtime.coordinator.journal.History;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Loop;
import io.kubemapreduce.runtime.model.plan.Stage;
import io.kubemapreduce.runtime.model.plan.Step;
import io.kubemapreduce.runtime.model.status.Phase;
import io.kubemapreduce.runtime.model.status.Progress;
import io.kubemapreduce.runtime.model.status.StepProgress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Lays out a job's steps for the page's SVG. Each step has a row, in the spec's order, with its
 * input files on the right. A result that goes further than the next row runs in a lane on the
 * left, as in a graph of commits, so that no edge crosses a step however many there are.
 */
final class StepGraph {
  private static final int BOX_WIDTH = 620;
  private static final int BOX_HEIGHT = 52;
  private static final int FILE_HEIGHT = 24;
  private static final int FILE_WIDTH = 210;
  private static final int FILE_CHARACTERS = 26;
  private static final int GAP = 26;
  private static final int MARGIN = 8;
  private static final int LOOP_LABEL_HEIGHT = 22;
  private static final int LANE_WIDTH = 16;
  private static final int MAX_LANES_WIDTH = 190;

  /** A step. Its text is placed relative to its corner. */
  record Box(
      int y,
      String name,
      String phase,
      String records,
      String bytes,
      String time,
      long timeWidth) {}

  /** An input that has paths. */
  record FileInput(int y, String label, String title) {}

  /** The background of a loop's steps. */
  record Band(int y, int height, String label) {}

  /** An arrow, as an SVG path. */
  record Edge(Kind kind, String path, String title) {}

  /** Where an edge leaves a lane. Edges that only cross have none. */
  record Joint(Kind kind, int x, int y) {}

  /** What a result is to its reader. */
  enum Kind {
    INPUT(8, 34),
    FILE(17, 40),
    LOOP(26, 46);

    // How far down a step's side its edges end and begin, so that the kinds stay apart.
    private final int entry;
    private final int exit;

    Kind(int entry, int exit) {
      this.entry = entry;
      this.exit = exit;
    }
  }

  /** One result on its way to all who read it in one manner. */
  private record Trunk(Kind kind, int from, List<Integer> to) {
    int top() {
      return Math.min(from, Collections.min(to));
    }

    int bottom() {
      return Math.max(from, Collections.max(to));
    }
  }

  // The template reads these. Steps begin at x = 0, so lanes lie at negative ones.
  final List<Box> boxes = new ArrayList<>();
  final List<FileInput> files = new ArrayList<>();
  final List<Band> bands = new ArrayList<>();
  final List<Edge> edges = new ArrayList<>();
  final List<Joint> joints = new ArrayList<>();
  final int left;
  final int width;
  final int height;

  private final History history;
  private final Dataflow dataflow;
  private final List<String> names;

  StepGraph(History history, Dataflow dataflow) {
    this.history = history;
    this.dataflow = dataflow;
    names = dataflow.steps().stream().map(Step::name).toList();
    height = placeSteps();
    left = -placeEdges() - MARGIN;
    width = BOX_WIDTH + GAP + FILE_WIDTH + MARGIN - left;
  }

  /** Returns the height that they take. */
  private int placeSteps() {
    List<StepFigures> figures =
        names.stream().map(name -> StepFigures.of(name, history, dataflow)).toList();
    long longest = Math.max(1, figures.stream().mapToLong(StepFigures::millis).max().orElse(0));
    int y = MARGIN;
    for (String name : names) {
      Optional<Loop> loop =
          dataflow.loops().stream().filter(each -> each.steps().contains(name)).findFirst();
      if (loop.isPresent() && loop.get().steps().get(0).equals(name)) {
        y += LOOP_LABEL_HEIGHT;
      }
      StepFigures own = figures.get(boxes.size());
      Phase phase = progressOf(name).map(StepProgress::phase).orElse(Phase.PENDING);
      boolean hasRun = phase != Phase.PENDING;
      boxes.add(
          new Box(
              y,
              name,
              phase.name().toLowerCase(Locale.ROOT),
              hasRun
                  ? (phase == Phase.FAILED ? "unfinished: " : "") + own.records()
                  : "did not run",
              own.bytes(),
              hasRun ? Figures.time(own.millis()) : "",
              BOX_WIDTH * own.millis() / longest));
      y += Math.max(BOX_HEIGHT, placeFiles(name, y));
      if (loop.isPresent() && loop.get().lastStep().equals(name)) {
        int top = boxes.get(names.indexOf(loop.get().steps().get(0))).y() - LOOP_LABEL_HEIGHT;
        y += MARGIN;
        bands.add(new Band(top, y - top, label(loop.get())));
      }
      y += GAP;
    }
    return y - GAP + MARGIN;
  }

  /** Returns the height that a step's input files take. */
  private int placeFiles(String step, int top) {
    List<Stage> maps =
        dataflow.stages().stream()
            .filter(stage -> stage.id().role() == Role.MAP && stage.firstPass().step().equals(step))
            .toList();
    int y = top + Math.max(0, (BOX_HEIGHT - maps.size() * FILE_HEIGHT) / 2);
    for (int i = 0; i < maps.size(); i++, y += FILE_HEIGHT) {
      Stage map = maps.get(i);
      List<Location> read =
          map.splits().stream()
              .flatMap(split -> split.chunks().stream())
              .map(chunk -> chunk.file().location())
              .distinct()
              .toList();
      String more = read.size() > 1 ? " +" + Figures.count(read.size() - 1) : "";
      String title =
          "Input %d: %s, %s"
              .formatted(
                  map.firstPass().input() + 1,
                  read.isEmpty() ? "no file" : read.get(0) + more,
                  Figures.bytes(map.splits().stream().mapToLong(Split::length).sum()));
      files.add(
          new FileInput(
              y,
              read.isEmpty()
                  ? "no file"
                  : Ascii.truncate(read.get(0).name(), FILE_CHARACTERS - more.length(), "…") + more,
              title));
      int middle = y + FILE_HEIGHT / 2;
      // Past the second, the files hang below their step, and all arrows end at its side.
      int end = Math.min(middle, top + BOX_HEIGHT - FILE_HEIGHT / 2 - 4);
      String bend = maps.size() > 2 ? "h-8V" + end : "";
      edges.add(
          new Edge(
              Kind.INPUT,
              "M%s %s%sH%s".formatted(BOX_WIDTH + GAP, middle, bend, BOX_WIDTH),
              title));
    }
    return maps.size() * FILE_HEIGHT;
  }

  /** Returns the width that the lanes take. */
  private int placeEdges() {
    List<Trunk> trunks = new ArrayList<>();
    for (int from = 0; from < names.size(); from++) {
      String name = names.get(from);
      List<Integer> readers = rowsWhere(step -> step.inputs().contains(name));
      if (readers.contains(from + 1)) {
        String path =
            "M%s %sV%s"
                .formatted(
                    BOX_WIDTH - GAP, boxes.get(from).y() + BOX_HEIGHT, boxes.get(from + 1).y());
        edges.add(new Edge(Kind.INPUT, path, title(Kind.INPUT, from, from + 1)));
        readers = readers.subList(1, readers.size());
      }
      trunks.add(new Trunk(Kind.INPUT, from, readers));
      trunks.add(new Trunk(Kind.FILE, from, rowsWhere(step -> step.files().containsValue(name))));
    }
    for (Loop loop : dataflow.loops()) {
      trunks.add(
          new Trunk(
              Kind.LOOP,
              names.indexOf(loop.lastStep()),
              List.of(names.indexOf(loop.steps().get(0)))));
    }
    trunks.removeIf(trunk -> trunk.to().isEmpty());
    // Short ones go innermost, where they cross the fewest.
    trunks.sort(Comparator.comparingInt(trunk -> trunk.bottom() - trunk.top()));
    List<List<Trunk>> lanes = new ArrayList<>();
    for (Trunk trunk : trunks) {
      int free =
          Iterables.indexOf(
              lanes,
              lane ->
                  lane.stream()
                      .allMatch(
                          other -> other.bottom() < trunk.top() || trunk.bottom() < other.top()));
      if (free < 0) {
        free = lanes.size();
        lanes.add(new ArrayList<>());
      }
      lanes.get(free).add(trunk);
    }
    int spacing = Math.min(LANE_WIDTH, MAX_LANES_WIDTH / Math.max(1, lanes.size()));
    for (int lane = 0; lane < lanes.size(); lane++) {
      int x = -GAP - lane * spacing;
      lanes.get(lane).forEach(trunk -> draw(trunk, x));
    }
    return lanes.isEmpty() ? MARGIN : GAP + (lanes.size() - 1) * spacing;
  }

  /** Each edge goes on from the joint of the one before, since dashes that overlap look solid. */
  private void draw(Trunk trunk, int x) {
    Kind kind = trunk.kind();
    String start = "M0 %sH%s".formatted(boxes.get(trunk.from()).y() + kind.exit, x);
    for (int to : trunk.to()) {
      int y = boxes.get(to).y() + kind.entry;
      edges.add(new Edge(kind, "%sV%sH0".formatted(start, y), title(kind, trunk.from(), to)));
      joints.add(new Joint(kind, x, y));
      start = "M%s %s".formatted(x, y);
    }
  }

  private List<Integer> rowsWhere(Predicate<Step> test) {
    return IntStream.range(0, names.size())
        .filter(row -> test.test(dataflow.steps().get(row)))
        .boxed()
        .toList();
  }

  private String title(Kind kind, int from, int to) {
    String role =
        switch (kind) {
          case INPUT -> " is an input of ";
          case FILE -> " is a file of ";
          case LOOP -> " is the next round's first input of ";
        };
    return names.get(from) + role + names.get(to);
  }

  private String label(Loop loop) {
    int round = roundOf(loop, history.result());
    boolean hasEnded =
        progressOf(loop.lastStep()).filter(step -> step.phase() == Phase.SUCCEEDED).isPresent();
    String reached =
        hasEnded
            ? Figures.count(round) + (round == 1 ? " round" : " rounds")
            : round == 0 ? "no round" : "stopped in round " + Figures.count(round);
    if (loop.untilZero() != null) {
      return "Loop: %s of at most %s, until %s is 0"
          .formatted(
              reached,
              Figures.count(loop.rounds()),
              Ascii.truncate(loop.untilZero(), FILE_CHARACTERS, "…"));
    }
    return "Loop: " + reached + (hasEnded ? "" : " of " + Figures.count(loop.rounds()));
  }

  /** Returns the last round that a loop began, or 0. */
  static int roundOf(Loop loop, Progress result) {
    return result.steps().stream()
        .filter(step -> loop.steps().contains(step.name()))
        .mapToInt(step -> requireNonNullElse(step.round(), 0))
        .max()
        .orElse(0);
  }

  private Optional<StepProgress> progressOf(String step) {
    return history.result().steps().stream().filter(each -> each.name().equals(step)).findFirst();
  }
}
