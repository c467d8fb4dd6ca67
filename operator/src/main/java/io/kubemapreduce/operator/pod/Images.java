package io.kubemapreduce.operator.pod;

import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Names a pod's images by digest where it can, so that a tag may move in mid-job.
 *
 * <p>A container's {@code imageID} is {@code REPOSITORY@DIGEST} if its image came from a registry.
 * For one that was loaded onto the node it is a bare digest, or has a made-up repository, and no
 * node can pull it. Such an image keeps its tag, and the pod is checked once it has started.
 */
public final class Images {
  private Images() {}

  /** Returns the name with a digest that any node can pull, if the name or the ID has one. */
  public static Optional<String> byDigest(String name, Map<String, String> ids) {
    if (name.contains("@")) {
      return Optional.of(name);
    }
    return Optional.ofNullable(ids.get(name))
        .filter(id -> id.contains("@") && isSameRepository(name, id))
        .map(id -> name + "@" + digestOf(id));
  }

  /** Nodes may know one image under different repositories, so only this part can be compared. */
  public static String digestOf(String id) {
    return id.replaceFirst("^.*(@|://)", "");
  }

  /** Returns the images that {@link #pin} left to a tag, by container. */
  public static Map<String, String> taggedIn(Pod pod) {
    String list = pod.getMetadata().getAnnotations().getOrDefault(Labels.TAGGED_IMAGES, "");
    return Stream.of(list.split(",", -1))
        .map(entry -> entry.split("=", 2))
        .filter(parts -> parts.length == 2)
        .collect(toMap(parts -> parts[0], parts -> parts[1], (first, again) -> first));
  }

  /**
   * Gives each container its image's digest, and lists the rest in an annotation, since admission
   * may rewrite images and add containers.
   */
  static Pod pin(Pod pod, Map<String, String> ids) {
    List<String> tagged = new ArrayList<>();
    Stream.concat(
            pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
        .filter(container -> container.getImage() != null)
        .forEach(
            container ->
                byDigest(container.getImage(), ids)
                    .ifPresentOrElse(
                        container::setImage,
                        () -> tagged.add(container.getName() + "=" + container.getImage())));
    if (!tagged.isEmpty()) {
      pod.getMetadata().getAnnotations().put(Labels.TAGGED_IMAGES, String.join(",", tagged));
    }
    return pod;
  }

  /** Either may leave out the default registry. */
  private static boolean isSameRepository(String name, String id) {
    String named = "/" + name.replaceFirst(":[^/]*$", "");
    String reported = "/" + id.replaceAll("^.*://|@.*$", "");
    return reported.endsWith(named) || named.endsWith(reported);
  }
}
