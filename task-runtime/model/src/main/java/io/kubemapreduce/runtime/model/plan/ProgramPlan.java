package io.kubemapreduce.runtime.model.plan;

import java.util.List;

/** A user's program, with all that it needs to run. */
public record ProgramPlan(Code code, List<JobFile> files, TaskSettings settings) {
  public ProgramPlan withFiles(List<JobFile> others) {
    return new ProgramPlan(code, others, settings);
  }

  public ProgramPlan withSettings(TaskSettings others) {
    return new ProgramPlan(code, files, others);
  }
}
