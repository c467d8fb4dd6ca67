package io.kubemapreduce.hadoop.fs;

import static java.util.Objects.requireNonNull;

import io.kubemapreduce.runtime.model.file.Location;
import io.kubemapreduce.runtime.model.file.StoredFile;
import io.kubemapreduce.runtime.storage.Listing;
import io.kubemapreduce.runtime.storage.Store;
import io.kubemapreduce.runtime.storage.Stores;
import io.kubemapreduce.runtime.storage.commit.OutputFolder;
import java.io.BufferedOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BufferedFSInputStream;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * {@code s3a://} on the engine's S3 client, with the endpoint and the keys of {@code spec.storage}.
 * A folder exists while it holds a file. The engine's own files do not count, so that a driver that
 * starts again is not stopped by the journal of its first run.
 *
 * <p>A task's output folder is on the local disk, and programs ask the default file system for it.
 * So this passes {@code file:} paths on.
 */
public final class StoreFileSystem extends FileSystem {
  private static final long BLOCK_BYTES = 64 << 20;

  /**
   * A copy goes in this order and a deletion against it, so that half an output always has its
   * private folder and no marker, by which readers know it.
   */
  private static final Comparator<StoredFile> COMMIT_ORDER =
      Comparator.comparing((StoredFile file) -> file.location().name().equals(OutputFolder.MARKER))
          .thenComparing(
              file ->
                  !("/" + file.location().key()).contains("/" + OutputFolder.PRIVATE_FOLDER + "/"));

  /** Hadoop makes file systems by reflection, so this is the only way in. */
  private static volatile @Nullable Stores stores;

  /** The empty folders that this process has made, and would be surprised not to find. */
  private final Set<Location> madeFolders = ConcurrentHashMap.newKeySet();

  private URI uri = URI.create("s3a:///");
  private Path workingDirectory = new Path("/");

  /** With no modification time, the ETag is what tells an object's versions apart. */
  private static final class ObjectStatus extends FileStatus implements EtagSource {
    private static final long serialVersionUID = 1;

    private final String etag;

    ObjectStatus(long size, Path path, String etag) {
      super(size, false, 1, BLOCK_BYTES, 0, path);
      this.etag = etag;
    }

    @Override
    public String getEtag() {
      return etag;
    }
  }

  public static void use(Stores given) {
    stores = given;
  }

  @Override
  public void initialize(URI name, Configuration settings) throws IOException {
    super.initialize(name, settings);
    setConf(settings);
    uri = URI.create(name.getScheme() + "://" + name.getAuthority());
    workingDirectory = new Path(uri + "/");
    Home.enter(this);
  }

  @Override
  protected void checkPath(Path path) {
    if (!isLocal(path)) {
      super.checkPath(path);
    }
  }

  @Override
  public Path makeQualified(Path path) {
    return isLocal(path) ? path : super.makeQualified(path);
  }

  @Override
  public URI getUri() {
    return uri;
  }

  @Override
  public String getScheme() {
    return uri.getScheme();
  }

  @Override
  public @Nullable String getCanonicalServiceName() {
    return null;
  }

  @Override
  public void setWorkingDirectory(Path folder) {
    workingDirectory = makeQualified(folder);
  }

  @Override
  public Path getWorkingDirectory() {
    return workingDirectory;
  }

  @Override
  public FSDataInputStream open(Path path, int bufferBytes) throws IOException {
    if (isLocal(path)) {
      return disk().open(path, bufferBytes);
    }
    Location location = locationOf(path);
    StoredFile file = store(location).stat(location).orElseThrow(() -> missing(path));
    if (isEnginesMarker(location)) {
      return new FSDataInputStream(new EmptyInput());
    }
    return new FSDataInputStream(
        new BufferedFSInputStream(new ObjectInput(file, requireNonNull(stores)), bufferBytes));
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferBytes,
      short replication,
      long blockBytes,
      Progressable progress)
      throws IOException {
    if (isLocal(path)) {
      return disk().create(path, overwrite, bufferBytes);
    }
    Location location = locationOf(path);
    if (overwrite ? isFolder(path) : exists(path)) {
      throw new org.apache.hadoop.fs.FileAlreadyExistsException(path + " already exists");
    }
    WrittenFiles.add(location, store(location));
    return new FSDataOutputStream(
        new BufferedOutputStream(new ObjectOutput(store(location), location), bufferBytes),
        statistics);
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferBytes, Progressable progress) {
    throw new UnsupportedOperationException("S3 cannot append to " + path);
  }

  /** Copies all and only then deletes, since S3 has no rename. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    Path target = isFolder(to) ? new Path(to, from.getName()) : to;
    if (!exists(from)
        || exists(target)
        || (makeQualified(target) + "/").startsWith(makeQualified(from) + "/")) {
      return false;
    }
    move(from, target);
    return true;
  }

  /** Hadoop's own deletes the file that is in the way first. */
  @Override
  @SuppressWarnings("deprecation") // FileUtil.rename calls it all the same.
  protected void rename(Path from, Path to, Options.Rename... options) throws IOException {
    if (List.of(options).contains(Options.Rename.OVERWRITE)
        && getFileStatus(from).isFile()
        && !isFolder(to)
        && !makeQualified(from).equals(makeQualified(to))) {
      move(from, to);
    } else {
      super.rename(from, to, options);
    }
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    if (isLocal(path)) {
      return disk().delete(path, recursive);
    }
    Location location = locationOf(path);
    Store store = store(location);
    List<StoredFile> files = new ArrayList<>();
    store.walk(location, any -> true, files::add);
    if (!recursive && !files.isEmpty()) {
      throw new PathIsNotEmptyDirectoryException(path.toString());
    }
    store.stat(location).ifPresent(files::add);
    files.sort(COMMIT_ORDER.reversed());
    for (StoredFile file : files) {
      store.delete(file.location());
    }
    boolean wasMade = madeFolders.removeIf(folder -> folder.prefix().startsWith(location.prefix()));
    return wasMade || !files.isEmpty();
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    if (isLocal(path)) {
      return disk().listStatus(path);
    }
    Location location = locationOf(path);
    if (EarlierOutputs.isHiddenFromCaller(location)) {
      throw missing(path);
    }
    InputResults.beforeLookingIn(location);
    Listing listing = store(location).children(location, "", StoreFileSystem::isShown);
    if (listing.isEmpty()) {
      return Stream.of(getFileStatus(path)).filter(FileStatus::isFile).toArray(FileStatus[]::new);
    }
    List<FileStatus> children = new ArrayList<>();
    for (StoredFile file : listing.files()) {
      children.add(statusOf(file));
    }
    listing.folders().forEach(folder -> children.add(folderStatus(folder)));
    return children.stream().sorted().toArray(FileStatus[]::new);
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    if (isLocal(path)) {
      return disk().mkdirs(path);
    }
    madeFolders.add(locationOf(path));
    return true;
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    if (isLocal(path)) {
      return disk().getFileStatus(path);
    }
    Location location = locationOf(path);
    if (EarlierOutputs.isHiddenFromCaller(location)) {
      throw missing(path);
    }
    InputResults.beforeLookingIn(location.parent());
    Optional<StoredFile> file = store(location).stat(location);
    if (file.isPresent()) {
      return statusOf(file.get());
    }
    if (location.key().isEmpty()
        || madeFolders.contains(location)
        || store(location).anyChild(location, StoreFileSystem::isShown).isPresent()) {
      return folderStatus(location);
    }
    throw missing(path);
  }

  private void move(Path from, Path to) throws IOException {
    if (isLocal(from) || isLocal(to)) {
      copy(getFileStatus(from), to);
    } else {
      copyObjects(locationOf(from), locationOf(to));
    }
    if (!isLocal(to)) {
      WrittenFiles.add(locationOf(to), store(locationOf(to)));
    }
    delete(from, true);
  }

  /** Also copies what a program is not shown, so that an output stays one. */
  private void copyObjects(Location from, Location to) throws IOException {
    Store store = store(from);
    List<StoredFile> files = new ArrayList<>();
    store.walk(from, any -> true, files::add);
    store.stat(from).ifPresent(files::add);
    files.sort(COMMIT_ORDER);
    for (StoredFile file : files) {
      try (InputStream in = new ObjectInput(file, requireNonNull(stores))) {
        ObjectOutput.copy(in, store, moved(file.location(), from, to));
      }
    }
    madeFolders.addAll(
        madeFolders.stream()
            .filter(from::contains)
            .map(folder -> moved(folder, from, to))
            .toList());
  }

  private static Location moved(Location inner, Location from, Location to) {
    return to.withKey(to.key() + inner.key().substring(from.key().length()));
  }

  private void copy(FileStatus from, Path to) throws IOException {
    if (from.isDirectory()) {
      mkdirs(to);
      FileStatus[] children = listStatus(from.getPath());
      // The marker comes last, as in the commit that wrote it.
      Arrays.sort(
          children,
          Comparator.comparing(child -> child.getPath().getName().equals(OutputFolder.MARKER)));
      for (FileStatus child : children) {
        copy(child, new Path(to, child.getPath().getName()));
      }
    } else if (isLocal(to)) {
      FileUtil.copy(this, from, this, to, false, true, getConf());
    } else {
      try (InputStream in = open(from.getPath())) {
        ObjectOutput.copy(in, store(locationOf(to)), locationOf(to));
      }
    }
  }

  private boolean isFolder(Path path) throws IOException {
    try {
      return getFileStatus(path).isDirectory();
    } catch (FileNotFoundException e) {
      return false;
    }
  }

  private FileStatus statusOf(StoredFile file) throws IOException {
    long size = isEnginesMarker(file.location()) ? 0 : file.size();
    return new ObjectStatus(size, pathOf(file.location()), file.version());
  }

  /** See {@link EmptyInput}. */
  private boolean isEnginesMarker(Location file) throws IOException {
    if (!file.name().equals(OutputFolder.MARKER)) {
      return false;
    }
    Location privateFolder =
        locationOf(new Path(pathOf(file).getParent(), OutputFolder.PRIVATE_FOLDER));
    return store(file).anyChild(privateFolder, any -> true).isPresent();
  }

  private FileStatus folderStatus(Location folder) {
    return new FileStatus(0, true, 1, 0, 0, pathOf(folder));
  }

  private Path pathOf(Location location) {
    return new Path(uri.getScheme(), uri.getAuthority(), "/" + location.key());
  }

  private Location locationOf(Path path) {
    return Location.parse("s3://" + uri.getAuthority() + makeQualified(path).toUri().getPath());
  }

  static Store store(Location location) {
    return requireNonNull(stores).of(location);
  }

  private static FileNotFoundException missing(Path path) {
    return new FileNotFoundException(path + " does not exist");
  }

  private static boolean isShown(String name) {
    return !name.equals(OutputFolder.PRIVATE_FOLDER);
  }

  private static boolean isLocal(Path path) {
    return "file".equals(path.toUri().getScheme());
  }

  private FileSystem disk() throws IOException {
    return getLocal(getConf());
  }
}
