package io.kubemapreduce.runtime.storage;

import static io.kubemapreduce.runtime.storage.S3Client.at;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import io.kubemapreduce.runtime.model.concurrent.Backoff;
import io.kubemapreduce.runtime.model.concurrent.Threads;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.Upload;
import io.minio.AbortMultipartUploadArgs;
import io.minio.CompleteMultipartUploadArgs;
import io.minio.CreateMultipartUploadArgs;
import io.minio.HeadObjectArgs;
import io.minio.HeadObjectResponse;
import io.minio.Http;
import io.minio.ListMultipartUploadsArgs;
import io.minio.ListMultipartUploadsResponse;
import io.minio.ListObjectsV2Args;
import io.minio.ListPartsArgs;
import io.minio.messages.Item;
import io.minio.messages.ListMultipartUploadsResult;
import io.minio.messages.Part;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Begins and ends multipart uploads. Whether one has been completed is told by its object alone.
 */
final class S3Uploads {
  private static final String STAMP_HEADER = "x-amz-meta-kmr-upload";
  private static final String NO_SUCH_UPLOAD = "NoSuchUpload";

  /**
   * Each is also the answer to a repeat of a request that took effect, or that is doing so. One
   * that was cut short can leave an upload without its parts, which is then lost.
   */
  private static final Set<String> REFUSALS =
      Set.of("PreconditionFailed", "ConditionalRequestConflict", NO_SUCH_UPLOAD, "InvalidPart");

  private static final int FEWEST_TRIES = 5;
  private static final int MOST_TRIES = 70;
  private static final long PAUSE_STEP_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 2_000;

  private final S3Client client;

  S3Uploads(S3Client client) {
    this.client = client;
  }

  Upload begin(Location target) throws IOException {
    AtomicInteger tries = new AtomicInteger();
    String stamp = UUID.randomUUID().toString();
    String id =
        client
            .call(
                target,
                minio -> {
                  tries.incrementAndGet();
                  return minio.createMultipartUpload(
                      at(target, CreateMultipartUploadArgs.builder())
                          .headers(new Http.Headers(STAMP_HEADER, stamp))
                          .build());
                })
            .result()
            .uploadId();
    return new Upload(target, id, tries.get() > 1, stamp);
  }

  void complete(FinishedUpload finished, Map<String, String> conditions) throws IOException {
    // An earlier request may still be at work, and for longer the more parts there are.
    int maxTries = Math.min(FEWEST_TRIES + finished.parts().size(), MOST_TRIES);
    for (int tries = 0; tries < maxTries; tries++) {
      Threads.sleep(Backoff.withJitter(Math.min(tries * PAUSE_STEP_MILLIS, LONGEST_PAUSE_MILLIS)));
      requestCompletion(finished, conditions);
      if (isInPlace(finished)) {
        return;
      }
    }
    // Only an aborted upload is sure not to be completed by another coordinator.
    abort(finished.upload());
    if (!isInPlace(finished)) {
      throw new CommitConflictException(finished.upload());
    }
  }

  /** Whether the object of an upload's name is the one that the upload has made. */
  boolean isInPlace(FinishedUpload finished) throws IOException {
    Location target = finished.upload().target();
    return client
        .tryCall(
            target,
            Set.of("NoSuchKey"),
            minio -> minio.headObject(at(target, HeadObjectArgs.builder()).build()))
        .filter(object -> object.size() == finished.size() && isMadeOf(object, finished))
        .isPresent();
  }

  boolean isPending(Upload upload) throws IOException {
    try {
      return client
          .tryCall(
              upload.target(),
              Set.of(NO_SUCH_UPLOAD),
              minio ->
                  minio.listParts(
                      at(upload.target(), ListPartsArgs.builder())
                          .uploadId(upload.id())
                          .maxParts(1)
                          .build()))
          // SeaweedFS answers for an aborted upload as for one with no parts.
          .filter(answer -> !answer.result().parts().isEmpty())
          .isPresent();
    } catch (PermissionDeniedException mayNotAsk) {
      return true;
    }
  }

  void abort(Upload upload) throws IOException {
    Location target = upload.target();
    client.tryCall(
        target,
        Set.of(NO_SUCH_UPLOAD),
        minio ->
            minio.abortMultipartUpload(
                at(target, AbortMultipartUploadArgs.builder()).uploadId(upload.id()).build()));
  }

  /** Aborts the uploads of a file's name that began before it was made, if it exists. */
  void abortAllOlderThan(Location target) throws IOException {
    // A listing has the time more exactly than an object's head.
    Optional<ZonedDateTime> made =
        client
            .call(
                target,
                minio ->
                    minio.listObjectsV2(
                        ListObjectsV2Args.builder()
                            .bucket(target.root())
                            .prefix(target.key())
                            .encodingType("url")
                            .maxKeys(1)
                            .build()))
            .result()
            .contents()
            .stream()
            .filter(item -> URLDecoder.decode(item.objectName(), UTF_8).equals(target.key()))
            .map(Item::lastModified)
            .findAny();
    if (made.isEmpty()) {
      return;
    }
    Optional<ListMultipartUploadsResponse> open =
        client.tryCall(
            target,
            Set.of("AccessDenied", "NotImplemented"),
            minio ->
                minio.listMultipartUploads(
                    ListMultipartUploadsArgs.builder()
                        .bucket(target.root())
                        .prefix(target.key())
                        .build()));
    for (ListMultipartUploadsResult.Upload upload :
        open.map(answer -> answer.result().uploads()).orElse(List.of())) {
      if (upload.objectName().equals(target.key()) && upload.initiated().isBefore(made.get())) {
        abort(new Upload(target, upload.uploadId()));
      }
    }
  }

  private void requestCompletion(FinishedUpload finished, Map<String, String> conditions)
      throws IOException {
    Location target = finished.upload().target();
    Part[] parts = new Part[finished.parts().size()];
    Arrays.setAll(parts, i -> new Part(i + 1, finished.parts().get(i)));
    client.tryCall(
        target,
        REFUSALS,
        minio ->
            minio.completeMultipartUpload(
                at(target, CompleteMultipartUploadArgs.builder())
                    .uploadId(finished.upload().id())
                    .parts(parts)
                    .extraHeaders(conditions)
                    .build()));
  }

  /**
   * Goes by the stamp, if the object has one. An ETag is the lesser proof: another job's equal
   * bytes have the same, and S3 does not say how it is formed under every kind of encryption.
   */
  private static boolean isMadeOf(HeadObjectResponse object, FinishedUpload finished) {
    String stamp = object.headers().get(STAMP_HEADER);
    return stamp != null
        ? stamp.equals(finished.upload().stamp())
        : object.etag().equals(etagOf(finished.parts()));
  }

  @SuppressWarnings("deprecation") // S3 chose MD5.
  private static String etagOf(List<String> parts) {
    String digests = CharMatcher.is('"').removeFrom(String.join("", parts));
    BaseEncoding hex = BaseEncoding.base16().ignoreCase();
    return hex.canDecode(digests)
        ? Hashing.md5().hashBytes(hex.decode(digests)) + "-" + parts.size()
        : "";
  }
}
