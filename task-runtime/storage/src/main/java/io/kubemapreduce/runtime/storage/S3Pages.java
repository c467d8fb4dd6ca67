package io.kubemapreduce.runtime.storage;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.minio.ListObjectsV2Args;
import io.minio.messages.Item;
import io.minio.messages.ListBucketResultV2;
import io.minio.messages.ListObjectsResult;
import java.io.IOException;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** The pages of one listing, without the empty objects that some tools make to mark folders. */
final class S3Pages {
  private static final int KEYS_PER_PAGE = 1000;

  private final S3Client client;
  private final Location about;
  private final String prefix;
  private final String delimiter;
  private @Nullable String continuation;
  private boolean hasNext = true;

  /** With an empty delimiter, the listing goes to any depth and has no folders. */
  S3Pages(S3Client client, Location about, String prefix, String delimiter) {
    this.client = client;
    this.about = about;
    this.prefix = prefix;
    this.delimiter = delimiter;
  }

  boolean hasNext() {
    return hasNext;
  }

  Listing next() throws IOException {
    ListBucketResultV2 result =
        client.call(about, minio -> minio.listObjectsV2(request())).result();
    hasNext = result.isTruncated();
    continuation = result.nextContinuationToken();

    Listing page = new Listing(new ArrayList<>(), new ArrayList<>());
    for (Item item : result.contents()) {
      item.setEncodingType(result.encodingType());
      String key = item.objectName();
      if (!key.endsWith("/") && !key.endsWith("_$folder$")) {
        page.files().add(new StoredFile(about.withKey(key), item.size(), item.etag()));
      }
    }
    for (ListObjectsResult.Prefix folder : result.commonPrefixes()) {
      Item item = folder.toItem();
      item.setEncodingType(result.encodingType());
      String key = item.objectName();
      page.folders().add(about.withKey(key.substring(0, key.length() - 1)));
    }
    return page;
  }

  private ListObjectsV2Args request() {
    return ListObjectsV2Args.builder()
        .bucket(about.root())
        .prefix(prefix)
        .delimiter(delimiter)
        .encodingType("url") // XML cannot carry every character that a key may have.
        .maxKeys(KEYS_PER_PAGE)
        .continuationToken(continuation)
        .build();
  }
}
