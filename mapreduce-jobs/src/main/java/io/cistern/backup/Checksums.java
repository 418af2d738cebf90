package io.cistern.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.regionserver.StoreFileInfo;
import org.apache.hadoop.hbase.snapshot.SnapshotDescriptionUtils;
import org.apache.hadoop.hbase.snapshot.SnapshotManifest;

/** A backup's list of the SHA-256 of every other file, in the format of {@code sha256sum}. */
final class Checksums {
  private static final String FILE = "SHA256SUMS";
  private static final Pattern LINE = Pattern.compile("([0-9a-f]{64})  ([\\p{L}\\p{N}_.][^:]*)");

  private Checksums() {}

  /** The manifest comes last, so a list that was cut short is noticed. */
  static void write(HBaseRoot backup, Path manifestDraft, Termination termination)
      throws IOException {
    StringBuilder list = new StringBuilder();
    for (Path file : backup.filesBelow(backup.path())) {
      if (!file.equals(manifestDraft)) {
        String name = file.toUri().getPath().substring(backup.path().toUri().getPath().length());
        list.append(line(backup, file, name.replaceFirst("^/", ""), termination));
      }
    }
    list.append(line(backup, manifestDraft, Manifest.FILE, termination));
    try (OutputStream out = backup.files().create(new Path(backup.path(), FILE))) {
      out.write(list.toString().getBytes(UTF_8));
    }
  }

  private static String line(HBaseRoot backup, Path file, String name, Termination termination)
      throws IOException {
    return sha256(backup.files().open(file), termination) + "  " + name + "\n";
  }

  static boolean existIn(HBaseRoot backup) throws IOException {
    return backup.files().exists(new Path(backup.path(), FILE));
  }

  static void check(HBaseRoot backup, Termination termination) throws IOException {
    String text;
    try (InputStream in = open(backup, FILE)) {
      text = new String(in.readAllBytes(), UTF_8);
    }
    if (!text.endsWith("  " + Manifest.FILE + "\n")) {
      throw new IOException(FILE + " is damaged");
    }
    List<String> lines = Splitter.on('\n').splitToList(text.substring(0, text.length() - 1));
    Set<Path> listed = new HashSet<>();
    for (String line : lines) {
      Matcher parts = LINE.matcher(line);
      if (!parts.matches()) {
        throw new IOException(FILE + " is damaged");
      }
      if (!sha256(open(backup, parts.group(2)), termination).equals(parts.group(1))) {
        throw new IOException(parts.group(2) + " is damaged: it does not match " + FILE);
      }
      listed.add(new Path(backup.path(), parts.group(2)));
    }
    for (Path file : backup.filesBelow(backup.path())) {
      boolean used =
          StoreFileInfo.isHFile(file)
              || file.getName().equals(SnapshotManifest.DATA_MANIFEST_NAME)
              || file.getName().equals(SnapshotDescriptionUtils.SNAPSHOTINFO_FILE);
      if (used && !listed.contains(file)) {
        throw new IOException(FILE + " is damaged: it lacks " + file.getName());
      }
    }
  }

  private static InputStream open(HBaseRoot backup, String name) throws IOException {
    try {
      return backup.files().open(new Path(backup.path(), name));
    } catch (FileNotFoundException e) {
      throw new IOException("it is damaged: " + name + " is missing or cannot be read", e);
    }
  }

  /** Reads a stream to its end, and closes it. */
  static String sha256(InputStream in, Termination termination) throws IOException {
    try (in;
        HashingOutputStream hash =
            new HashingOutputStream(Hashing.sha256(), OutputStream.nullOutputStream())) {
      termination.transfer(in, hash);
      return hash.hash().toString();
    }
  }
}
