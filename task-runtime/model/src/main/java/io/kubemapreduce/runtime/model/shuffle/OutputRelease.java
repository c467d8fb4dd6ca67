package io.kubemapreduce.runtime.model.shuffle;

import io.kubemapreduce.runtime.model.id.AttemptId;
import io.kubemapreduce.runtime.model.id.StageId;
import java.util.List;

/**
 * Lets some nodes delete what a stage gave to the shuffle.
 *
 * @param throughEpoch spares the attempts of later coordinators
 */
public record OutputRelease(StageId stage, int throughEpoch, List<String> nodes) {
  public boolean covers(AttemptId attempt) {
    return attempt.stage().equals(stage) && attempt.epoch() <= throughEpoch;
  }
}
