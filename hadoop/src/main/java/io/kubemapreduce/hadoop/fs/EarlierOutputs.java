package io.kubemapreduce.hadoop.fs;

import io.kubemapreduce.runtime.model.file.Location;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The folders that an earlier run of this driver has finished. Hadoop's client refuses an output
 * that exists before it submits the job, so they are hidden from that check, and from nothing else.
 */
public final class EarlierOutputs {
  private static final Set<Location> HIDDEN = ConcurrentHashMap.newKeySet();

  private EarlierOutputs() {}

  public static void hide(Collection<Location> folders) {
    HIDDEN.addAll(folders);
  }

  /** Lets the check see a folder from now on. Returns whether it was hidden. */
  public static boolean reveal(Location folder) {
    return HIDDEN.remove(folder);
  }

  /** Hadoop calls nothing of ours just before its check, so only the stack tells who asks. */
  static boolean isHiddenFromCaller(Location folder) {
    return HIDDEN.contains(folder)
        && StackWalker.getInstance().walk(frames -> frames.anyMatch(EarlierOutputs::isOutputCheck));
  }

  private static boolean isOutputCheck(StackWalker.StackFrame frame) {
    return frame.getClassName().equals("org.apache.hadoop.mapreduce.JobSubmitter")
        && frame.getMethodName().equals("checkSpecs");
  }
}
