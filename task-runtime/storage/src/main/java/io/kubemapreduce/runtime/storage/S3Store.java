package io.kubemapreduce.runtime.storage;

import static io.kubemapreduce.runtime.storage.S3Client.at;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.kubemapreduce.runtime.model.concurrent.Transfers;
import io.kubemapreduce.runtime.model.failure.Causes;
import io.kubemapreduce.runtime.model.failure.FatalException;
import io.kubemapreduce.runtime.model.file.FinishedUpload;
import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.model.file.Upload;
import io.kubemapreduce.runtime.storage.scratch.Scratch;
import io.minio.GetObjectArgs;
import io.minio.GetObjectResponse;
import io.minio.HeadObjectArgs;
import io.minio.Http;
import io.minio.ObjectWriteResponse;
import io.minio.PutObjectAPIArgs;
import io.minio.RemoveObjectArgs;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Objects in S3. An upload is a multipart upload. */
final class S3Store implements Store {
  private static final Logger LOG = LoggerFactory.getLogger(S3Store.class);
  private static final String NO_SUCH_KEY = "NoSuchKey";

  private static final String PRECONDITION_FAILED = "PreconditionFailed";
  private static final Map<String, String> CREATE_ONLY = Map.of("If-None-Match", "*");

  private final S3Client client;
  private final S3Uploads uploads;
  private final PagePool pool;

  S3Store(S3Client client, PagePool pool) {
    this.pool = pool;
    this.client = client;
    uploads = new S3Uploads(client);
  }

  /** Lists instead of asking for the object's head, since a refused HEAD does not say why. */
  @Override
  public Optional<StoredFile> stat(Location file) throws IOException {
    if (file.key().isEmpty()) {
      return Optional.empty();
    }
    S3Pages pages = new S3Pages(client, file, file.key(), "/");
    Optional<StoredFile> listed =
        pages.next().files().stream().filter(found -> found.location().equals(file)).findFirst();
    if (listed.isPresent() || !pages.hasNext()) {
      return listed;
    }
    // Not every store sorts a name before the longer ones that start with it, and any may cut a
    // page short.
    return client
        .tryCall(
            file,
            Set.of(NO_SUCH_KEY),
            minio -> minio.headObject(at(file, HeadObjectArgs.builder()).build()))
        .map(head -> new StoredFile(file, head.size(), head.etag()));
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
  public void walk(
      Location folder,
      Predicate<String> names,
      Consumer<StoredFile> visitor,
      Consumer<Location> skipped)
      throws IOException {
    S3Pages pages = new S3Pages(client, folder, folder.prefix(), "");
    while (pages.hasNext()) {
      for (StoredFile file : pages.next().files()) {
        String below = folder.pathTo(file.location());
        List<String> way = Splitter.on('/').splitToList(below);
        int failing = Iterables.indexOf(way, name -> !names.test(name));
        if (failing < 0) {
          visitor.accept(file);
        } else {
          skipped.accept(folder.child(String.join("/", way.subList(0, failing + 1))));
        }
      }
    }
  }

  @Override
  public InputStream read(StoredFile file, long start, long end) throws IOException {
    if (start == end) {
      return InputStream.nullInputStream(); // S3 has no way to ask for an empty range.
    }
    return new ReadAhead(
        (from, to) -> new S3Download(client, file, from, to),
        start,
        Math.min(end, file.size()),
        pool);
  }

  @Override
  public Optional<byte[]> get(Location file) throws IOException {
    return client.withRetries(
        () -> {
          Optional<GetObjectResponse> answer =
              client.once(
                  file,
                  Set.of(NO_SUCH_KEY),
                  minio -> minio.getObject(at(file, GetObjectArgs.builder()).build()));
          if (answer.isEmpty()) {
            return Optional.empty();
          }
          try (InputStream body = Transfers.reading(answer.get())) {
            return Optional.of(body.readAllBytes());
          }
        });
  }

  @Override
  public boolean create(Location file, byte[] content) throws IOException {
    return client.withRetries(
        () -> {
          if (client
              .once(file, Set.of(PRECONDITION_FAILED), putIfAbsent(file, content))
              .isPresent()) {
            return true;
          }
          // The object may be our own, from a try whose answer was lost.
          byte[] found =
              get(file)
                  .orElseThrow(
                      () ->
                          new IOException(
                              "it refused to create " + file + ", yet does not have it"));
          return Arrays.equals(found, content);
        });
  }

  @Override
  public void delete(Location file) throws IOException {
    client.call(file, deleteOf(file));
  }

  /**
   * Looks before each try, since not every store heeds the condition, and a retry may come much
   * later.
   */
  @Override
  public void deleteIfUnchanged(StoredFile file) throws IOException {
    Location location = file.location();
    Set<String> refusals = Set.of(NO_SUCH_KEY, PRECONDITION_FAILED, "NotImplemented");
    client.withRetries(
        () ->
            isUnchanged(file)
                && client.once(location, refusals, deleteIfMatch(file)).isEmpty()
                // If it is still the same, the store has no conditions on a delete.
                && isUnchanged(file)
                && client.once(location, Set.of(), deleteOf(location)).isPresent());
  }

  private boolean isUnchanged(StoredFile file) throws IOException {
    return stat(file.location()).filter(file::isSameAs).isPresent();
  }

  @Override
  public Upload begin(Location target, Location workFolder) throws IOException {
    return uploads.begin(target);
  }

  @Override
  public UploadStream write(Upload upload, Scratch scratch) {
    return new S3UploadStream(client, upload, pool, scratch);
  }

  @Override
  public void complete(FinishedUpload finished) throws IOException {
    uploads.complete(finished, CREATE_ONLY);
    abortTwins(finished.upload());
  }

  @Override
  public void replace(FinishedUpload finished) throws IOException {
    uploads.complete(finished, Map.of());
    abortTwins(finished.upload());
  }

  @Override
  public boolean isPending(Upload upload) throws IOException {
    return uploads.isPending(upload);
  }

  @Override
  public boolean isInPlace(FinishedUpload finished) throws IOException {
    return uploads.isInPlace(finished);
  }

  @Override
  public void withdraw(FinishedUpload finished) throws IOException {
    // A later job may put its file there at any moment, once another coordinator has withdrawn it.
    Optional<StoredFile> file = stat(finished.upload().target());
    if (file.isPresent() && uploads.isInPlace(finished)) {
      deleteIfUnchanged(file.get());
    }
  }

  @Override
  public void abort(Upload upload) throws IOException {
    uploads.abort(upload);
    abortTwins(upload);
  }

  /**
   * Nobody learnt the id of an upload whose beginning went unanswered, and it looks like any other
   * attempt's. So it goes only once a file of that name has been made since, after which no job
   * that began before can commit.
   */
  private void abortTwins(Upload upload) {
    try {
      if (upload.mayHaveTwins()) {
        uploads.abortAllOlderThan(upload.target());
      }
    } catch (IOException | FatalException e) {
      LOG.warn("An empty upload of {} may be left: {}", upload.target(), Causes.describe(e));
    }
  }

  private static S3Client.Request<ObjectWriteResponse> putIfAbsent(Location file, byte[] content) {
    return minio ->
        minio.putObject(
            at(file, PutObjectAPIArgs.builder())
                .data(content, content.length)
                .headers(new Http.Headers(CREATE_ONLY))
                .build());
  }

  private static S3Client.Request<Location> deleteOf(Location file) {
    return minio ->
        minio.removeObject(at(file, RemoveObjectArgs.builder()).build()).thenApply(unused -> file);
  }

  private static S3Client.Request<StoredFile> deleteIfMatch(StoredFile file) {
    return minio ->
        minio
            .removeObject(
                at(file.location(), RemoveObjectArgs.builder())
                    .extraHeaders(Map.of("If-Match", '"' + file.version() + '"'))
                    .build())
            .thenApply(unused -> file);
  }
}
