package io.kubemapreduce.runtime.model.protocol;

import com.google.common.base.Strings;
import io.kubemapreduce.runtime.model.id.TaskId;
import io.kubemapreduce.runtime.model.plan.Destination;
import io.kubemapreduce.runtime.model.plan.Pass;
import io.kubemapreduce.runtime.model.plan.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pass, with what it needs of its step.
 *
 * @param output where its files go, such as those of named outputs
 */
public record AssignedPass(
    Pass pass,
    String program,
    List<ResultFile> files,
    @Nullable Destination output,
    String partName) {
  /** Takes a pass as its stage has it, or with another sink. */
  public static AssignedPass of(Pass pass, Step step, TaskId task, List<ResultFile> files) {
    String input = step.inputs().size() > 1 ? Strings.padStart(pass.input() + "-", 3, '0') : "";
    return new AssignedPass(
        pass,
        step.program(),
        files,
        step.output(),
        (pass.kind() == Pass.Kind.MAP ? "part-m-" + input : "part-r-") + task.number());
  }
}
