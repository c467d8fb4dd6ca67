package io.kubemapreduce.e2e;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.google.common.base.Splitter;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.kubemapreduce.runtime.model.plan.Code;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.kubemapreduce");

  /** The last column of the table in docs/architecture.md, by package below io.kubemapreduce. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ':',
      textBlock =
          """
    api                 : api
    runtime.model       : api
    runtime.transport   : runtime.model
    runtime.storage     : runtime.model runtime.transport
    runtime.engine      : api runtime.model runtime.storage
    runtime.coordinator : runtime.model runtime.storage runtime.engine.planning
    runtime.worker      : runtime.model runtime.storage runtime.transport runtime.engine
    runtime.agent       : runtime.model runtime.storage runtime.transport runtime.engine.sort runtime.engine.shuffle runtime.engine.planning runtime.engine.input.source crds
    runtime.runner      : runtime crds
    crds                : runtime.model
    operator            : crds runtime.model runtime.transport
    hadoop              : api runtime.model runtime.storage runtime.engine runtime.runner.hadoop
    cli                 : api crds runtime
    examples            : api
    """)
  void aModuleDependsOnlyOnThoseBelowIt(String module, String allowed) {
    String[] packages =
        Splitter.on(' ')
            .splitToStream(module + " " + allowed)
            .map(name -> "io.kubemapreduce." + name + "..")
            .toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage(packages[0])
        .should()
        .onlyDependOnClassesThat(
            resideInAnyPackage(packages).or(resideOutsideOfPackage("io.kubemapreduce..")))
        .check(PRODUCT);
  }

  @Test
  void theApiNeedsNoLibrary() {
    classes()
        .that()
        .resideInAPackage("io.kubemapreduce.api..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("io.kubemapreduce.api..", "java..", "org.jspecify..")
        .check(PRODUCT);
  }

  @Test
  void neitherTheSchedulerNorTheWorkerKnowsAKindOfProgram() {
    noClasses()
        .that()
        .resideInAnyPackage("..runtime.coordinator..", "..runtime.worker..")
        .should()
        .dependOnClassesThat(
            belongToAnyOf(Code.class)
                .or(
                    resideInAnyPackage(
                        "..engine.program.java..",
                        "..engine.program.script..",
                        "..engine.loader..")))
        .check(PRODUCT);
  }

  @Test
  void theSchedulerHasNoStorageNoThreadsAndNoClock() {
    noClasses()
        .that()
        .resideInAnyPackage("..coordinator.scheduler..", "..coordinator.state..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "..runtime.storage..",
                    "..model.concurrent..",
                    "java.io..",
                    "java.nio..",
                    "java.time..",
                    "java.util.concurrent..")
                .or(belongToAnyOf(System.class, Thread.class)))
        .check(PRODUCT);
  }

  @Test
  void everyClassIsInAModuleOfTheTable() {
    classes()
        .should()
        .resideInAnyPackage(
            "..api..",
            "..runtime.model..",
            "..runtime.transport..",
            "..runtime.storage..",
            "..runtime.engine..",
            "..runtime.coordinator..",
            "..runtime.worker..",
            "..runtime.agent..",
            "..runtime.runner..",
            "..crds..",
            "..operator..",
            "..kubemapreduce.hadoop..",
            "..cli..",
            "..examples..")
        .check(PRODUCT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.kubemapreduce.(**)").should().beFreeOfCycles().check(PRODUCT);
  }
}
