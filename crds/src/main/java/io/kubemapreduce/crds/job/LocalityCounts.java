package io.kubemapreduce.crds.job;

/** The finished maps, by how far from their input they ran. */
public record LocalityCounts(int nodeLocal, int zoneLocal, int remote) {
  public static final LocalityCounts NONE = new LocalityCounts(0, 0, 0);
}
