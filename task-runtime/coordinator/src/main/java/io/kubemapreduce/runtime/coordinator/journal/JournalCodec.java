package io.kubemapreduce.runtime.coordinator.journal;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.kubemapreduce.runtime.coordinator.state.JournalEntry;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.Chunk;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Split;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.model.status.Progress;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of a journal and a history, and refuses any that lacks what a coordinator relies
 * on.
 */
final class JournalCodec {
  static final int FORMAT = 1;

  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(
              DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
          .build();

  private final Location file;

  private record Version(int format) {}

  /** A history without its entries, which may be many. */
  private record Verdict(Progress result) {}

  private JournalCodec(Location file) {
    this.file = file;
  }

  /** Takes the output folder that the page is in. */
  static List<JournalEntry> page(Location file, byte[] json, Location output) {
    JournalCodec parser = new JournalCodec(file);
    List<JournalEntry> entries = parser.read(json, Journal.Page.class).entries();
    parser.require("a page", entries);
    if (entries.isEmpty()) {
      throw parser.damaged("it has no entries");
    }
    entries.forEach(parser::check);
    entries.stream()
        .flatMap(JournalCodec::uploadsIn)
        .forEach(upload -> parser.requireIn(output, upload));
    return entries;
  }

  static Progress result(Location file, byte[] json) {
    JournalCodec parser = new JournalCodec(file);
    Progress result = parser.read(json, Verdict.class).result();
    parser.require("a history", result);
    parser.require(
        "the result",
        result.phase(),
        result.maps(),
        result.reduces(),
        result.locality(),
        result.counters(),
        result.message());
    if (!result.phase().hasEnded()) {
      throw parser.damaged("its result is not that of an ended job");
    }
    return result;
  }

  static History history(Location file, byte[] json) {
    JournalCodec parser = new JournalCodec(file);
    Progress result = result(file, json);
    List<JournalEntry> entries = parser.read(json, History.class).entries();
    parser.require("a history", entries);
    entries.forEach(parser::check);
    return new History(FORMAT, result, entries);
  }

  private <T> T read(byte[] json, Class<T> type) {
    try {
      Version version = MAPPER.readValue(json, Version.class);
      require("the file", version);
      if (version.format() != FORMAT) {
        throw new FatalException(
            "The job's record %s has format %d, which this release cannot read."
                .formatted(file, version.format()));
      }
      return MAPPER.readValue(json, type);
    } catch (IOException e) {
      throw damaged(
          e instanceof JacksonException syntax ? syntax.getOriginalMessage() : Causes.describe(e));
    }
  }

  private void check(JournalEntry entry) {
    if (entry instanceof JournalEntry.Started started) {
      require("a start", started.instance());
    } else if (entry instanceof JournalEntry.Planned plan) {
      require("the plan", plan.splits());
      plan.splits().forEach(this::checkSplit);
    } else if (entry instanceof JournalEntry.ProgramPinned pinned) {
      require("the program", pinned.versions());
    } else if (entry instanceof JournalEntry.UploadOpened opened) {
      require("an upload", opened.upload());
    } else if (entry instanceof JournalEntry.AttemptSucceeded success) {
      require("a success", success.result(), success.span());
      require("a success", success.span().node());

    } else if (entry instanceof JournalEntry.AttemptFailed failed) {
      require("a failure", failed.failure(), failed.span());
      require("a failure", failed.span().node());
    } else if (entry instanceof JournalEntry.OutputLost lost) {
      require("a lost output", lost.attempt(), lost.reason());
    } else if (entry instanceof JournalEntry.JobFailed failed) {
      require("the job's failure", failed.message());
    }
  }

  /** A folder that was copied or moved must not be finished, or cleared, in its old place. */
  private void requireIn(Location output, Upload upload) {
    if (!output.contains(upload.target()) || output.equals(upload.target())) {
      throw damaged("it names " + upload.target() + ", which is not in " + output);
    }
  }

  private static Stream<Upload> uploadsIn(JournalEntry entry) {
    if (entry instanceof JournalEntry.AttemptSucceeded success) {
      return success.result().files().stream().map(FinishedUpload::upload);
    }
    return entry instanceof JournalEntry.UploadOpened opened
        ? Stream.of(opened.upload())
        : Stream.empty();
  }

  private void checkSplit(Split split) {
    require("a split", split.chunks(), split.holders());
    if (split.chunks().isEmpty()) {
      throw damaged("a split is empty");
    }
    for (Chunk chunk : split.chunks()) {
      require("an input file", chunk.file().location(), chunk.file().copies());
      chunk.file().copies().forEach(copy -> require("an input file", copy.version()));
    }
  }

  private void require(String owner, @Nullable Object... fields) {
    if (Arrays.asList(fields).contains(null)) {
      throw damaged(owner + " lacks a field");
    }
  }

  private FatalException damaged(String how) {
    return new FatalException("The job's record " + file + " is damaged: " + how + ".");
  }
}
