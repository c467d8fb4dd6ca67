package io.kubemapreduce.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.kubemapreduce.crds.job.FileSpec;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.StorageSpec;
import io.kubemapreduce.runtime.engine.program.directory.Archive;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.runner.local.LocalSettings;
import io.kubemapreduce.runtime.storage.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShipmentTest {
  private static final String SHA256_OF_ABC =
      "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

  @TempDir private Path folder;

  @Test
  void textTravelsInTheSpecAsItIs() throws Exception {
    Files.writeString(folder.resolve("a.py"), "\uFEFFé\r\n");

    Shipment shipment = ship("files: [{name: run.py, from: a.py}]", null);

    assertThat(shipment.spec().files())
        .containsExactly(new FileSpec("run.py", "\uFEFFé\r\n", null, null, null, null));
    assertThat(shipment.needsStorage()).isFalse();
  }

  @Test
  void aJarGoesBesideTheOutputUnderItsHash() throws Exception {
    Files.writeString(folder.resolve("job.jar"), "abc");
    String jars = "java: {class: a.B, jars: [job.jar, 's3://b/other.jar', /opt/in/the/image.jar]}";

    assertThat(ship(jars, null).spec().java().jars())
        .containsExactly(
            "s3://b/runs/_kmr/files/" + SHA256_OF_ABC + "/job.jar",
            "s3://b/other.jar",
            "/opt/in/the/image.jar");
    assertThat(ship(jars, "s3://staging").spec().java().jars())
        .contains("s3://staging/" + SHA256_OF_ABC + "/job.jar");
  }

  @Test
  void whatIsNotTextOrDoesNotFitGoesToStorage() throws Exception {
    Files.write(folder.resolve("binary"), new byte[] {(byte) 0xff});
    Files.writeString(folder.resolve("long"), "x".repeat(100 << 10));

    Shipment shipment =
        ship(
            "files: [{name: a, from: binary}, {name: b, from: long}, {name: c, from: long}, {name: d, from: long}]",
            null);

    assertThat(shipment.spec().files())
        .filteredOn(file -> file.from() != null)
        .extracting(FileSpec::name)
        .containsExactly("a", "d");
  }

  @Test
  void aJarThatIsRebuiltMeanwhileIsNotStoredUnderTheOldHash() throws Exception {
    Files.writeString(folder.resolve("job.jar"), "abc");
    Shipment shipment =
        ship("java: {class: a.B, jars: [job.jar]}", folder.resolve("staging").toString());
    Files.writeString(folder.resolve("job.jar"), "rebuilt");
    Stores disk = new LocalSettings(folder, Map.of(), List.of()).stores(StorageSpec.NONE);

    assertThatThrownBy(() -> shipment.upload(disk, note -> {}))
        .hasMessageContaining("job.jar changed");
    assertThat(folder.resolve("staging")).doesNotExist();
  }

  @Test
  void aStepsFilesAndJarsTravelAsTheJobsDo() throws Exception {
    Files.writeString(folder.resolve("abc"), "abc");

    Shipment shipment =
        ship(
            "steps: [{name: a, java: {class: a.B, jars: [abc]}}, {name: b, files: [{name: f, from: abc}, {name: g, step: a}]}]",
            null);

    assertThat(shipment.spec().steps().get(0).java().jars())
        .containsExactly("s3://b/runs/_kmr/files/" + SHA256_OF_ABC + "/abc");
    assertThat(shipment.spec().steps().get(1).files())
        .containsExactly(
            new FileSpec("f", "abc", null, null, null, null),
            new FileSpec("g", null, null, null, "a", null));
    assertThat(shipment.needsStorage()).isTrue();
  }

  @Test
  void aDirectoryTravelsAsAnArchiveThatIsNamedByItsContent() throws Exception {
    Path module = Files.createDirectory(folder.resolve("pkg")).resolve("__init__.py");
    Files.writeString(module, "code");
    String files = "files: [{name: lib.zip, from: pkg}]";
    String staging = folder.resolve("staging").toString();
    Shipment shipment = ship(files, staging);
    FileSpec shipped = shipment.spec().files().get(0);

    Files.setLastModifiedTime(module, FileTime.fromMillis(0));
    shipment.upload(
        new LocalSettings(folder, Map.of(), List.of()).stores(StorageSpec.NONE), note -> {});

    assertThat(shipped.unpacks()).isTrue();
    new Archive(Location.parse(shipped.from()), Path.of(shipped.from()))
        .unpackTo(folder.resolve("back"));
    assertThat(folder.resolve("back/__init__.py")).hasContent("code");
    assertThat(ship(files, staging).spec().files()).containsExactly(shipped);
    Files.writeString(module, "next");
    assertThat(ship(files, staging).spec().files()).doesNotContain(shipped);
  }

  @Test
  void aCopyWithOtherTimesInAnotherFolderGoesToTheSamePlace() throws Exception {
    List<JobSpec> shipped = new ArrayList<>();
    for (int copy = 1; copy <= 2; copy++) {
      Path checkout = folder.resolve("build-" + copy);
      Files.createDirectories(checkout.resolve("__pycache__"));
      for (String name : List.of("a.py", "__pycache__/a.pyc", "job.jar")) {
        Files.setLastModifiedTime(
            Files.writeString(checkout.resolve(name), name), FileTime.fromMillis(copy * 60_000L));
      }
      JobSpec local =
          specWith("files: [{name: all, from: .}], java: {class: a.B, jars: [job.jar]}");
      shipped.add(new Shipment(local, checkout, null).spec());
    }

    assertThat(shipped.get(1)).isEqualTo(shipped.get(0));
  }

  @Test
  void anArchiveIsUnpackedOnAClusterAsItIsHere() throws Exception {
    Files.writeString(folder.resolve("a.zip"), "abc");
    Files.write(folder.resolve("b.zip"), new byte[1]);

    Shipment shipment =
        ship(
            "files: [{name: a, from: a.zip}, {name: b, from: b.zip, unpack: false}, {name: b.zip, from: b.zip}]",
            null);

    assertThat(shipment.spec().files())
        .extracting(FileSpec::unpacks)
        .containsExactly(true, false, false);
  }

  @Test
  void aMissingFileIsNamed() {
    assertThatThrownBy(() -> ship("files: [{name: a, from: gone.py}]", null))
        .isInstanceOf(FatalException.class)
        .hasMessageContaining("gone.py, which is not a file");
  }

  private Shipment ship(String field, String staging) throws IOException {
    return new Shipment(specWith(field), folder, staging);
  }

  private static JobSpec specWith(String field) throws IOException {
    return new YAMLMapper()
        .readValue("{output: {path: 's3://b/runs/out'}, " + field + "}", JobSpec.class);
  }
}
