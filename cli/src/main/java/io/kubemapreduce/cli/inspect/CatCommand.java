package io.kubemapreduce.cli.inspect;

import io.kubemapreduce.crds.yaml.InvalidJobException;
import io.kubemapreduce.runtime.engine.input.compression.Compression;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.storage.Store;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** {@code kmr cat}: a job's result on standard output. */
@Command(
    name = "cat",
    description = "Prints a job's output: its part files in order, uncompressed.",
    footerHeading = "%nExamples:%n",
    footer = {"  kmr cat wordcount | sort -k2 -nr | head", "  kmr cat examples/wordcount/job.yaml"})
public final class CatCommand implements Callable<Integer> {
  @Mixin private final JobArgument argument = new JobArgument();

  @Override
  public Integer call() throws IOException, InvalidJobException {
    try (FoundJob job = argument.find()) {
      Store store = job.stores().of(job.output());
      // Unlike System.out, this one reports a full disk and a reader that has gone.
      OutputStream out = new FileOutputStream(FileDescriptor.out);
      for (StoredFile file : job.outputFiles()) {
        Optional<Compression> compression = Compression.of(file.location());
        try (InputStream stored = store.read(file, 0, file.size());
            InputStream content =
                compression.isPresent() ? compression.get().decompress(stored) : stored) {
          content.transferTo(out);
        }
      }
    } catch (IOException e) {
      if (!"Broken pipe".equals(e.getMessage())) {
        throw e;
      }
    }
    return ExitCode.OK;
  }
}
