package io.kubemapreduce.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.kubemapreduce");

  @Test
  void modulesDependOnlyOnThoseBelowThem() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("api")
        .definedBy("io.kubemapreduce.api..")
        .layer("crds")
        .definedBy("io.kubemapreduce.crds..")
        .layer("task-runtime")
        .definedBy("io.kubemapreduce.runtime..")
        .layer("operator")
        .definedBy("io.kubemapreduce.operator..")
        .layer("hadoop")
        .definedBy("io.kubemapreduce.hadoop..")
        .layer("cli")
        .definedBy("io.kubemapreduce.cli..")
        .layer("examples")
        .definedBy("io.kubemapreduce.examples..")
        .whereLayer("api")
        .mayNotAccessAnyLayer()
        .whereLayer("crds")
        .mayNotAccessAnyLayer()
        .whereLayer("task-runtime")
        .mayOnlyAccessLayers("api", "crds")
        .whereLayer("operator")
        .mayOnlyAccessLayers("crds")
        .whereLayer("hadoop")
        .mayOnlyAccessLayers("task-runtime", "crds", "api")
        .whereLayer("cli")
        .mayOnlyAccessLayers("task-runtime", "crds")
        .whereLayer("examples")
        .mayOnlyAccessLayers("api")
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
  void packagesFormNoCycle() {
    slices().matching("io.kubemapreduce.(**)").should().beFreeOfCycles().check(PRODUCT);
  }
}
