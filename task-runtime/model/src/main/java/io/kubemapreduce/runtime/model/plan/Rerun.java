package io.kubemapreduce.runtime.model.plan;

/**
 * What a job takes over from earlier runs, and what it has to know of its pods for that.
 *
 * @param keepsMaps whether it is incremental
 * @param resumes whether it is done already if its output came from the same program and input
 * @param mapPods the image and the template of the map pods, as any text that changes with them
 * @param reducePods the same of the reduce pods
 * @param hasVolumes whether a file in a pod can change while the pod's images stay the same
 */
public record Rerun(
    boolean keepsMaps, boolean resumes, String mapPods, String reducePods, boolean hasVolumes) {
  public static final Rerun NONE = new Rerun(false, false, "", "", false);
}
