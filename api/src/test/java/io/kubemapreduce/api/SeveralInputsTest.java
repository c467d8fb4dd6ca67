package io.kubemapreduce.api;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SeveralInputsTest {
  private record Visit(String user, int time) {}

  private final Job union = context -> words("a").and(words("b")).combine(String::concat);
  private final Job join =
      context ->
          words("words")
              .join(numbers("numbers").combine(Integer::sum))
              .reduce((key, left, right, out) -> out.write(key, all(left) + all(right)));

  @Test
  void valuesComeInTheOrderOfTheInputsAndAreCombinedOnlyWithinOne() throws Exception {
    JobDriver driver = driver(union).input("b").lines("k\tz").input("a").lines("k\tx", "j\tw");
    driver.input("b").lines("k\ty");

    assertThat(driver.run().output())
        .containsExactly(entry("j", "w"), entry("k", "zy"), entry("k", "x"));
    assertThat(driver.withoutCombiner().run().output())
        .containsExactly(entry("j", "w"), entry("k", "z"), entry("k", "y"), entry("k", "x"));
  }

  @Test
  void aJoinGetsEachKeyOfEitherSideWhateverTheOrderOfTheInputs() throws Exception {
    JobDriver driver =
        driver(join)
            .input("numbers")
            .lines("both\t1", "right\t5", "both\t2")
            .input("words")
            .lines("left\tx", "both\tz", "both\ty");

    assertThat(driver.run().output())
        .containsExactly(
            entry("both", "[z, y][3]"), entry("left", "[x][]"), entry("right", "[][5]"));
  }

  @Test
  void aSideCanBeReadAgainButAPlainReducersValuesCannot() throws Exception {
    Job product =
        context ->
            words("a")
                .join(numbers("b"))
                .reduce(
                    (key, left, right, out) ->
                        left.forEach(word -> right.forEach(number -> out.write(word, number))));
    Job twice =
        context -> words("a").reduce((key, values, out) -> out.write(all(values), all(values)));

    assertThat(
            driver(product)
                .input("a")
                .lines("k\tx", "k\ty")
                .input("b")
                .lines("k\t1", "k\t2")
                .run()
                .output())
        .containsExactly(entry("x", 1), entry("x", 2), entry("y", 1), entry("y", 2));
    assertThatIllegalStateException().isThrownBy(driver(twice).lines("k\tx")::run);
  }

  @Test
  void joinsThreeSidesOfWhichOneIsAUnionAndOneIsEmpty() throws Exception {
    Job three =
        context -> {
          Pipeline<String, String> words = words("a").and(words("b"));
          Pipeline<String, Integer> numbers = numbers("c");
          Pipeline<String, String> none = words("d");
          return CoGroup.of(List.of(words, numbers, none))
              .reduce(
                  (key, sides, out) ->
                      out.write(
                          key,
                          all(sides.of(words)) + all(sides.of(numbers)) + all(sides.of(none))));
        };
    JobDriver driver = driver(three).input("d").input("b").lines("k\tb");

    assertThat(driver.input("c").lines("k\t1").input("a").lines("k\ta").run().output())
        .containsExactly(entry("k", "[b, a][1][]"));
  }

  @Test
  void withGroupByTheInputOnlyBreaksTiesOfTheWholeKey() throws Exception {
    Job merged =
        context ->
            visits("a")
                .and(visits("b"))
                .groupBy(Codecs.STRING, Visit::user)
                .reduce((first, values, out) -> out.write(first.user(), all(values)));
    Job joined =
        context ->
            visits("a")
                .join(visits("b"))
                .reduce((first, left, right, out) -> out.write(first, all(left) + all(right)))
                .groupBy(Codecs.STRING, Visit::user);

    assertThat(withVisits(merged).run().output()).containsExactly(entry("u", "[b1, a2, b2, a3]"));
    assertThat(withVisits(joined).run().output())
        .containsExactly(entry(new Visit("u", 1), "[a2, a3][b1, b2]"));
  }

  @Test
  void aJoinsReducerHasSetupAndCleanup() throws Exception {
    JoinReducer<String, String, Integer, Emitter<String, Integer>> counting =
        new JoinReducer<>() {
          private int keys;

          @Override
          public void setup(Emitter<String, Integer> out) {
            out.emit("before", keys);
          }

          @Override
          public void reduce(
              String key,
              Iterable<String> left,
              Iterable<Integer> right,
              Emitter<String, Integer> out) {
            keys++;
          }

          @Override
          public void cleanup(Emitter<String, Integer> out) {
            out.emit("after", keys);
          }
        };
    Job job = context -> words("a").join(numbers("b")).reduce(Codecs.STRING, Codecs.INT, counting);

    assertThat(driver(job).input("a").lines("j").input("b").lines("k\t1").run().output())
        .containsExactly(entry("before", 0), entry("after", 2));
  }

  @Test
  void rowsHaveTheHeaderAndTheFileOfTheirOwnInput() throws Exception {
    Job job =
        context -> {
          Input<Long, Row> csv = Input.csv();
          Mapper<Long, Row, Text, String> mapper =
              (offset, row, out) -> out.emit(row.get("id"), context.inputFile() + ":" + offset);
          return csv.named("a")
              .map(Codecs.TEXT, Codecs.STRING, mapper)
              .and(csv.named("b").map(Codecs.TEXT, Codecs.STRING, mapper));
        };
    JobDriver driver = driver(job);
    driver.input("a").inputFile("a.csv").header("id", "x").row("2", "y").row("3", "y");
    driver.input("b").header("x", "id").row("y", "1");

    assertThat(driver.run().output())
        .containsExactly(
            entry(Text.of("1"), "input:5"),
            entry(Text.of("2"), "a.csv:5"),
            entry(Text.of("3"), "a.csv:9"));
  }

  @Test
  void oneMapperWithNoNameTakesEveryInput() throws Exception {
    Job job =
        context ->
            Input.lines()
                .<Nothing, Text>map(
                    Codecs.NOTHING,
                    Codecs.TEXT,
                    (offset, line, out) -> out.emit(Nothing.NOTHING, line));

    assertThat(driver(job).input("b").lines("2").input("a").lines("1").run().output())
        .map(pair -> pair.getValue().toString())
        .containsExactly("2", "1");
  }

  @Test
  void refusesInputsWhoseNamesAreNotTheJobs() {
    assertThatIllegalArgumentException()
        .isThrownBy(driver(union).input("a").input("c")::run)
        .withMessage(
            "the job's class names the inputs [\"a\", \"b\"], but its step has [\"a\", \"c\"]");
    assertThatIllegalArgumentException()
        .isThrownBy(driver(union).input("a")::run)
        .withMessageEndingWith("has [\"a\"]");
    assertThatIllegalArgumentException()
        .isThrownBy(driver(union)::run)
        .withMessageEndingWith("has [\"\"]");
    assertThatIllegalArgumentException()
        .isThrownBy(driver(context -> words("a").and(words("a"))).input("a")::run)
        .withMessageContaining("[\"a\", \"a\"]");
  }

  @Test
  void refusesInputsWithOtherCodecs() {
    Codec<String> backwards = Codecs.descending(Codecs.STRING);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> words("a").join(Input.fromStep(backwards, Codecs.INT).unchanged()))
        .withMessageEndingWith("their keys, not STRING and descending(STRING)");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> words("a").and(Input.fromStep(Codecs.STRING, backwards).unchanged()))
        .withMessageEndingWith("their values, not STRING and descending(STRING)");
  }

  @Test
  void refusesStagesInTheWrongPlace() {
    Pipeline<String, ?> joined = words("a").join(words("b")).reduce((key, left, right, out) -> {});

    for (Pipeline<String, String> early :
        List.of(
            words("a").reduce((key, values, out) -> {}),
            words("a").groupBy(Codecs.STRING, key -> key),
            words("a").partition((key, partitions) -> 0))) {
      assertThatIllegalStateException().isThrownBy(() -> early.and(words("b")));
      assertThatIllegalStateException().isThrownBy(() -> words("b").join(early));
    }
    assertThatIllegalStateException()
        .isThrownBy(() -> joined.combine((one, other) -> one))
        .withMessage("combine cannot follow the reducer of a join");
    assertThatIllegalStateException()
        .isThrownBy(() -> joined.reduce((key, values, out) -> {}))
        .withMessage("reduce cannot follow the reducer of a join");
  }

  @Test
  void refusesALoneSideAndAStrangeOne() {
    Job job =
        context ->
            CoGroup.of(List.of(words("a"), words("b")))
                .reduce((key, sides, out) -> out.write(sides.of(words("a"))));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> CoGroup.<String>of(List.of(words("a"))))
        .withMessage("a join needs two sides or more");
    assertThatIllegalArgumentException()
        .isThrownBy(driver(job).input("a").input("b").lines("k")::run)
        .withMessage("that pipeline is no side of this join");
  }

  private static JobDriver driver(Job job) {
    return new JobDriver(() -> job);
  }

  private static JobDriver withVisits(Job job) {
    return driver(job).input("a").lines("u\t3", "u\t2").input("b").lines("u\t2", "u\t1");
  }

  private static Pipeline<String, String> words(String name) {
    return Input.keyValues()
        .named(name)
        .map(
            Codecs.STRING,
            Codecs.STRING,
            (key, value, out) -> out.emit(key.toString(), value.toString()));
  }

  private static Pipeline<String, Integer> numbers(String name) {
    return Input.keyValues()
        .named(name)
        .map(
            Codecs.STRING,
            Codecs.INT,
            (key, value, out) -> out.emit(key.toString(), value.toInt()));
  }

  private static Pipeline<Visit, String> visits(String name) {
    return Input.keyValues()
        .named(name)
        .map(
            Codecs.record(Visit.class),
            Codecs.STRING,
            (user, time, out) -> out.emit(new Visit(user.toString(), time.toInt()), name + time));
  }

  private static String all(Iterable<?> values) {
    List<Object> list = new ArrayList<>();
    values.forEach(list::add);
    return list.toString();
  }
}
