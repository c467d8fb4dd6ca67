package io.kubemapreduce.runtime.storage;

import io.kubemapreduce.runtime.task.Causes;
import io.kubemapreduce.runtime.task.FatalException;
import io.kubemapreduce.runtime.task.Scratch;
import io.minio.AbortMultipartUploadArgs;
import io.minio.CompleteMultipartUploadArgs;
import io.minio.CreateMultipartUploadArgs;
import io.minio.GetObjectArgs;
import io.minio.GetObjectResponse;
import io.minio.Http;
import io.minio.ListMultipartUploadsArgs;
import io.minio.ListMultipartUploadsResponse;
import io.minio.PutObjectAPIArgs;
import io.minio.RemoveObjectArgs;
import io.minio.messages.ListMultipartUploadsResult;
import io.minio.messages.Part;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Objects in S3. An upload is a multipart upload. */
final class S3Store implements Store {
  private static final Logger LOG = LoggerFactory.getLogger(S3Store.class);
  private static final String NO_SUCH_KEY = "NoSuchKey";
  private static final String NO_SUCH_UPLOAD = "NoSuchUpload";
  private static final String PRECONDITION_FAILED = "PreconditionFailed";
  private static final Map<String, String> CREATE_ONLY = Map.of("If-None-Match", "*");

  private final S3Client client;

  S3Store(S3Client client) {
    this.client = client;
  }

  /** Lists instead of asking for the object's head, since a refused HEAD does not say why. */
  @Override
  public Optional<StoredFile> stat(Location file) throws IOException {
    if (file.key().isEmpty()) {
      return Optional.empty();
    }
    return new S3Pages(client, file, file.key(), "/")
        .next().files().stream().filter(found -> found.location().equals(file)).findFirst();
  }

  @Override
  public Listing children(Location folder, String nameStart, Predicate<String> names)
      throws IOException {
    Listing all = new Listing(new ArrayList<>(), new ArrayList<>());
    S3Pages pages = new S3Pages(client, folder, folder.prefix() + nameStart, "/");
    while (pages.hasNext()) {
      Listing page = pages.next();
      page.files().stream()
          .filter(file -> names.test(file.location().name()))
          .forEach(all.files()::add);
      page.folders().stream().filter(inner -> names.test(inner.name())).forEach(all.folders()::add);
    }
    return all;
  }

  @Override
  public Optional<String> anyChild(Location folder, Predicate<String> names) throws IOException {
    S3Pages pages = new S3Pages(client, folder, folder.prefix(), "/");
    Optional<String> found = Optional.empty();
    while (found.isEmpty() && pages.hasNext()) {
      Listing page = pages.next();
      found =
          Stream.concat(page.files().stream().map(StoredFile::location), page.folders().stream())
              .map(Location::name)
              .filter(names)
              .findFirst();
    }
    return found;
  }

  @Override
  public void walk(Location folder, Predicate<String> names, Consumer<StoredFile> visitor)
      throws IOException {
    S3Pages pages = new S3Pages(client, folder, folder.prefix(), "");
    while (pages.hasNext()) {
      for (StoredFile file : pages.next().files()) {
        String below = file.location().key().substring(folder.prefix().length());
        if (Arrays.stream(below.split("/")).allMatch(names)) {
          visitor.accept(file);
        }
      }
    }
  }

  @Override
  public InputStream read(StoredFile file, long start, long end) throws IOException {
    if (start == end) {
      return InputStream.nullInputStream(); // S3 has no way to ask for an empty range.
    }
    return client
        .tryCall(
            file.location(),
            Set.of(NO_SUCH_KEY, PRECONDITION_FAILED, "InvalidRange"),
            minio ->
                minio.getObject(
                    getArgs(file.location())
                        .offset(start)
                        .length(end - start)
                        .matchETag(file.version())
                        .build()))
        .orElseThrow(file::changed);
  }

  @Override
  public Optional<byte[]> get(Location file) throws IOException {
    return client.patiently(
        () -> {
          Optional<GetObjectResponse> answer =
              client.once(
                  file, Set.of(NO_SUCH_KEY), minio -> minio.getObject(getArgs(file).build()));
          if (answer.isEmpty()) {
            return Optional.empty();
          }
          try (InputStream body = answer.get()) {
            return Optional.of(body.readAllBytes());
          }
        });
  }

  @Override
  public boolean create(Location file, byte[] content) throws IOException {
    boolean written =
        client
            .tryCall(
                file,
                Set.of(PRECONDITION_FAILED),
                minio ->
                    minio.putObject(
                        PutObjectAPIArgs.builder()
                            .bucket(file.root())
                            .object(file.key())
                            .data(content, content.length)
                            .headers(new Http.Headers(CREATE_ONLY))
                            .build()))
            .isPresent();
    // The object may be our own, from a try whose answer was lost.
    return written || get(file).filter(found -> Arrays.equals(found, content)).isPresent();
  }

  @Override
  public void delete(Location file) throws IOException {
    client.call(
        file,
        minio ->
            minio
                .removeObject(
                    RemoveObjectArgs.builder().bucket(file.root()).object(file.key()).build())
                .thenApply(unused -> file));
  }

  @Override
  public Upload begin(Location target, Location workFolder) throws IOException {
    AtomicInteger tries = new AtomicInteger();
    String id =
        client
            .call(
                target,
                minio -> {
                  tries.incrementAndGet();
                  return minio.createMultipartUpload(
                      CreateMultipartUploadArgs.builder()
                          .bucket(target.root())
                          .object(target.key())
                          .build());
                })
            .result()
            .uploadId();
    return new Upload(target, id, tries.get() > 1);
  }

  @Override
  public UploadStream write(Upload upload, Scratch scratch) throws IOException {
    return new S3UploadStream(client, upload, scratch);
  }

  @Override
  public void complete(FinishedUpload finished) throws IOException {
    Location target = finished.upload().target();
    Part[] parts = new Part[finished.parts().size()];
    Arrays.setAll(parts, i -> new Part(i + 1, finished.parts().get(i)));
    boolean completed =
        client
            .tryCall(
                target,
                Set.of(PRECONDITION_FAILED, NO_SUCH_UPLOAD),
                minio ->
                    minio.completeMultipartUpload(
                        CompleteMultipartUploadArgs.builder()
                            .bucket(target.root())
                            .object(target.key())
                            .uploadId(finished.upload().id())
                            .parts(parts)
                            .extraHeaders(CREATE_ONLY)
                            .build()))
            .isPresent();
    // Completing twice is refused, which is fine if the first time took effect.
    if (!completed && stat(target).filter(file -> file.size() == finished.size()).isEmpty()) {
      throw new FatalException(
          "Something else aborted the upload of " + target + ", or wrote a file there.");
    }
    abortTwins(finished.upload());
  }

  @Override
  public void abort(Upload upload) throws IOException {
    Location target = upload.target();
    client.tryCall(
        target,
        Set.of(NO_SUCH_UPLOAD),
        minio ->
            minio.abortMultipartUpload(
                AbortMultipartUploadArgs.builder()
                    .bucket(target.root())
                    .object(target.key())
                    .uploadId(upload.id())
                    .build()));
    abortTwins(upload);
  }

  /**
   * Nobody learnt the id of an upload whose beginning went unanswered, and it looks like any other
   * attempt's. So it goes only once the file exists, when no upload of that name can be completed
   * any more.
   */
  private void abortTwins(Upload upload) {
    try {
      if (upload.mayHaveTwins() && stat(upload.target()).isPresent()) {
        abortUploadsOf(upload.target());
      }
    } catch (IOException | FatalException e) {
      LOG.warn("An empty upload of {} may be left: {}", upload.target(), Causes.describe(e));
    }
  }

  private void abortUploadsOf(Location target) throws IOException {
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
    for (ListMultipartUploadsResult.Upload twin :
        open.map(answer -> answer.result().uploads()).orElse(List.of())) {
      if (twin.objectName().equals(target.key())) {
        abort(new Upload(target, twin.uploadId()));
      }
    }
  }

  private static GetObjectArgs.Builder getArgs(Location file) {
    return GetObjectArgs.builder().bucket(file.root()).object(file.key());
  }
}
