package io.kubemapreduce.runtime.engine.planning;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.kubemapreduce.runtime.engine.sort.KeySampler;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.file.InputFile;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.plan.Code;
import io.kubemapreduce.runtime.model.plan.Dataflow;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.Facet;
import io.kubemapreduce.runtime.model.plan.Fingerprint;
import io.kubemapreduce.runtime.model.plan.InputOptions;
import io.kubemapreduce.runtime.model.plan.JobFile;
import io.kubemapreduce.runtime.model.plan.JobPlan;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.ProgramPlan;
import io.kubemapreduce.runtime.model.plan.Rerun;
import io.kubemapreduce.runtime.model.plan.Sink;
import io.kubemapreduce.runtime.model.plan.Source;
import io.kubemapreduce.runtime.model.plan.Stage;
import io.kubemapreduce.runtime.model.plan.Step;
import io.kubemapreduce.runtime.model.plan.TaskSettings;
import io.kubemapreduce.runtime.model.sync.ImageVersions;
import java.io.InterruptedIOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Digests what decides a job's result, and each of its maps' outputs.
 *
 * @param plan with its splits
 */
record Fingerprints(JobPlan plan) {
  /** The kernel's clock for files moves in steps of up to 10 ms. */
  private static final long CLOCK_STEP_MILLIS = 20;

  /** Some file systems keep only every other second. */
  private static final long COARSE_CLOCK_STEP_MILLIS = 2_000;

  Fingerprint ofJob(@Nullable String engine) {
    Dataflow dataflow = plan.dataflow();
    Rerun rerun = plan.rerun();
    String program =
        Json.digest(
            Maps.transformValues(plan.programs(), Fingerprints::partsOf),
            Lists.transform(
                dataflow.steps(),
                step -> List.of(step.name(), step.inputs(), step.files(), step.output() != null)),
            Lists.transform(dataflow.outputs(), Destination::folder),
            Lists.transform(dataflow.stages(), Stage::passes),
            dataflow.loops(),
            rerun.keepsMaps(),
            rerun.mapPods(),
            rerun.reducePods());
    return new Fingerprint(
        program,
        Json.digest(
            Lists.transform(
                dataflow.stages(),
                stage -> Lists.transform(stage.splits(), split -> split.withHolders(List.of())))),
        engine);
  }

  /**
   * Returns a stage whose maps keep their outputs, if it reads files. A worker adds what only it
   * knows to each digest.
   *
   * @param keptSplits the names of those that earlier runs have kept
   */
  Stage keeping(Stage stage, ImageVersions images, Set<String> keptSplits) {
    if (!(stage.source() instanceof Source.Splits source)) {
      return stage;
    }
    Pass map = stage.firstPass();
    Step step = plan.dataflow().step(map.step());
    ProgramPlan program = plan.program(step.program());
    boolean samplesKeys = map.sink() instanceof Sink.Shuffle shuffle && shuffle.cutsRanges();
    Map<Facet, String> facets = new EnumMap<>(Facet.class);
    facets.put(
        Facet.PROGRAM,
        Json.digest(mapSideOf(program.code(), map.input()), program.settings().combinerPasses()));
    facets.put(Facet.PARAMETERS, Json.digest(program.settings().parameters()));
    facets.put(Facet.FORMAT, Json.digest(plan.inputOf(stage).withoutCache().withRoots(List.of())));
    facets.put(
        Facet.PARTITIONING,
        Json.digest(
            orderOf(program.code()),
            samplesKeys ? KeySampler.roundedMaps(source.splits().size()) : 0,
            step.output() != null && map.sink() instanceof Sink.Result));
    facets.put(Facet.OUTPUT, Json.digest(program.settings().output()));
    facets.put(Facet.IMAGE, Json.digest(plan.rerun().mapPods(), images.ofMaps()));
    facets.put(Facet.ENGINE, Json.digest(images.product()));
    List<Split> splits =
        source.splits().stream()
            .map(
                split ->
                    keptSplits.contains(split.nameIn(map.step(), map.input()))
                        ? split.asKept()
                        : split)
            .toList();
    return stage.withSource(new Source.Splits(splits, source.skip(), facets));
  }

  /**
   * Waits until a change to any input file would move its change time. One that came within the
   * same step of the clock as the last would otherwise never be noticed, unless it came before the
   * file is read.
   */
  void awaitSettledInput() throws InterruptedIOException {
    long now = System.currentTimeMillis();
    Threads.sleep(
        plan.dataflow().stages().stream()
            .flatMap(stage -> stage.splits().stream())
            .flatMap(split -> split.chunks().stream())
            .flatMap(chunk -> chunk.file().copies().stream())
            .map(InputFile.Copy::changeMicros)
            .filter(Objects::nonNull)
            .mapToLong(
                micros -> {
                  long step =
                      micros % TimeUnit.SECONDS.toMicros(1) == 0
                          ? COARSE_CLOCK_STEP_MILLIS
                          : CLOCK_STEP_MILLIS;
                  return Math.min(step, TimeUnit.MICROSECONDS.toMillis(micros) + step - now);
                })
            .reduce(0, Math::max));
  }

  /** Leaves out the caching. As JSON, a file that is copied looks like one that is unpacked. */
  private static List<Object> partsOf(ProgramPlan program) {
    TaskSettings settings = program.settings();
    return List.of(
        program.withSettings(
            new TaskSettings(
                Lists.transform(settings.inputs(), InputOptions::withoutCache),
                settings.output(),
                settings.parameters(),
                settings.combinerPasses())),
        Lists.transform(program.files(), file -> file instanceof JobFile.Unpacked));
  }

  /** Leaves out the reducer, the other inputs' mappers, and what other facets cover. */
  private static Code mapSideOf(Code code, int input) {
    if (code instanceof Code.Java java) {
      return new Code.Java(java.className(), List.of(), java.inputNames());
    }
    Code.Script script = (Code.Script) code;
    return new Code.Script(
        List.of(script.mappers().get(input)),
        script.combiner(),
        null,
        script.aggregate(),
        0,
        0,
        List.of(),
        script.perFile(),
        script.namedOutputs(),
        script.printsJson());
  }

  private static List<Object> orderOf(Code code) {
    return code instanceof Code.Script script
        ? List.of(script.keyFields(), script.partitionFields(), script.sort())
        : List.of();
  }
}
