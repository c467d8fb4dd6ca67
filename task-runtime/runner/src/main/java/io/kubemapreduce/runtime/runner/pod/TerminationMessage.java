package io.kubemapreduce.runtime.runner.pod;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.collect.Maps;
import io.kubemapreduce.runtime.model.counter.EngineCounter;
import io.kubemapreduce.runtime.model.json.Json;
import io.kubemapreduce.runtime.model.status.Progress;

/** A job's last status, made to fit in a pod's termination message. */
final class TerminationMessage {
  static final int MAX_BYTES = 4096;

  /** Even if JSON has to escape every character, a message this long fits. */
  private static final int SHORT_MESSAGE_LENGTH = 400;

  private TerminationMessage() {}

  static byte[] of(Progress result) {
    byte[] whole = Json.write(result);
    if (whole.length <= MAX_BYTES) {
      return whole;
    }
    return Json.write(
        new Progress(
            result.phase(),
            result.maps(),
            result.reduces(),
            result.locality(),
            Maps.filterKeys(
                result.counters(),
                name -> Enums.getIfPresent(EngineCounter.class, name).isPresent()),
            Ascii.truncate(result.message(), SHORT_MESSAGE_LENGTH, "...")));
  }
}
