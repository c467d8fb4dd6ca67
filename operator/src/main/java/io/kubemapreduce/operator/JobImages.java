package io.kubemapreduce.operator;

import com.fasterxml.jackson.databind.JsonNode;
import io.kubemapreduce.crds.job.JobSpec;
import io.kubemapreduce.crds.job.MapReduceJob;
import io.kubemapreduce.operator.observe.ImagePins;
import io.kubemapreduce.operator.observe.ObservedPod;
import io.kubemapreduce.operator.pod.Images;
import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.sync.ImageVersions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells which versions of its images a job runs, so that it can compare them with an earlier job's.
 *
 * @param productImage the installation's, by name
 */
record JobImages(MapReduceJob job, String productImage, List<ObservedPod> pods) {
  /** Returns the versions, once those of the product and of the map pods are known. */
  Optional<ImageVersions> versions() {
    Optional<String> product = versionOf(productImage, ObservedPod::isCoordinator);
    Optional<Map<String, String>> ofMaps = versionsOf(List.of(Role.MAP));
    if (job.getSpec().runsHadoop() || product.isEmpty() || ofMaps.isEmpty()) {
      return Optional.empty();
    }
    Map<String, String> ofAll = versionsOf(WorkerNeeds.roles(job.getSpec())).orElse(null);
    return Optional.of(new ImageVersions(product.get(), ofMaps.get(), ofAll));
  }

  /** Whether the map pods have an image whose version only one of them can show. */
  boolean needMapPod() {
    return !job.getSpec().runsHadoop() && versionsOf(List.of(Role.MAP)).isEmpty();
  }

  private Optional<Map<String, String>> versionsOf(List<Role> roles) {
    Map<String, String> versions = new TreeMap<>();
    for (Role role : roles) {
      for (String image : taggedImagesOf(role)) {
        Optional<String> version =
            Optional.ofNullable(versions.get(image))
                .or(() -> versionOf(image, pod -> pod.has(role)));
        if (version.isEmpty()) {
          return Optional.empty();
        }
        versions.put(image, version.get());
      }
    }
    return Optional.of(versions);
  }

  /**
   * A pod may run, or crash, and show no ID. The image then gets a version that no other job has:
   * to wait would be in vain, and its name alone would let two versions pass for one.
   */
  private Optional<String> versionOf(String image, Predicate<ObservedPod> usesIt) {
    String id = image.contains("@") ? image : job.imageIds().get(image);
    if (id != null) {
      return Optional.of(Images.digestOf(id));
    }
    // An ID counts only once the status has it, since only then are other pods held to it.
    boolean isAboutToBeRecorded = new ImagePins(Map.of()).extendedBy(pods).ids().containsKey(image);
    boolean wasTried =
        pods.stream()
            .filter(pod -> !pod.isOutdated() && !pod.isBeingDeleted())
            .anyMatch(usesIt.and(ObservedPod::hasRunOrCrashed));
    return wasTried && !isAboutToBeRecorded
        ? Optional.of("unknown-" + job.getMetadata().getUid())
        : Optional.empty();
  }

  private List<String> taggedImagesOf(Role role) {
    JobSpec spec = job.getSpec();
    JsonNode template =
        role == Role.MAP ? spec.mapOrDefault().podTemplate() : spec.reduceOrDefault().podTemplate();
    Stream<String> ofTemplate =
        Stream.ofNullable(template)
            .flatMap(pod -> pod.at("/spec/initContainers").valueStream())
            .map(container -> container.path("image").asText());
    return Stream.concat(Stream.ofNullable(spec.image()), ofTemplate)
        .filter(image -> !image.isEmpty() && !image.contains("@") && !image.equals(productImage))
        .toList();
  }
}
