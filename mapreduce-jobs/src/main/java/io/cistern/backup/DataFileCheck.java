package io.cistern.backup;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.io.hfile.BlockType;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.FixedFileTrailer;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileScanner;
import org.apache.hadoop.hbase.util.ChecksumType;
import org.apache.hadoop.util.DataChecksum;

/**
 * Checks each block of an HFile against the checksums that HBase wrote after it. HBase's own reader
 * is of no use for this: it answers a mismatch by reading the block again, unchecked.
 */
final class DataFileCheck {
  // Where a block's header has its fields.
  private static final int SIZE_WITHOUT_HEADER = 8;
  private static final int CHECKSUM_TYPE = 24;
  private static final int BYTES_PER_CHECKSUM = 25;
  private static final int CHECKED_SIZE = 29;

  private DataFileCheck() {}

  static void run(HBaseRoot root, Path file, Termination termination) throws IOException {
    if (!passes(root, file, termination)) {
      throw new IOException("the data file " + file.getName() + " is damaged");
    }
  }

  static boolean passes(HBaseRoot root, Path file, Termination termination) throws IOException {
    long length = root.files().getFileStatus(file).getLen();
    try (FSDataInputStream in = root.files().open(file)) {
      return isSound(in, length, termination) && readsWhole(root, file, termination);
    } catch (InterruptedIOException ending) {
      throw ending;
    } catch (IOException | RuntimeException e) {
      // HBase reports a trailer that it cannot parse as a plain IOException.
      return false;
    }
  }

  /**
   * A file that HBase cannot open would keep its region, and then the whole store, from starting.
   */
  private static boolean readsWhole(HBaseRoot root, Path file, Termination termination)
      throws IOException {
    try (HFile.Reader reader =
            HFile.createReader(
                root.files(), file, CacheConfig.DISABLED, true, root.configuration());
        HFileScanner scanner = reader.getScanner(root.configuration(), false, true)) {
      long cells = 0;
      for (boolean more = scanner.seekTo(); more; more = scanner.next()) {
        termination.check();
        cells++;
      }
      return cells == reader.getEntries();
    }
  }

  private static boolean isSound(FSDataInputStream in, long length, Termination termination)
      throws IOException {
    FixedFileTrailer trailer = FixedFileTrailer.readFromStream(in, length);
    long end = length - trailer.getTrailerSize();
    long firstData = -1;
    long lastData = -1;
    Multiset<BlockType> blocks = EnumMultiset.create(BlockType.class);
    byte[] header = new byte[HConstants.HFILEBLOCK_HEADER_SIZE];
    for (long at = 0; at < end; ) {
      termination.check();
      in.readFully(at, header);
      long size = header.length + (long) ByteBuffer.wrap(header).getInt(SIZE_WITHOUT_HEADER);
      if (size < header.length || size > end - at) {
        return false;
      }
      byte[] block = new byte[Math.toIntExact(size)];
      in.readFully(at, block);
      if (!matchesChecksums(ByteBuffer.wrap(block))) {
        return false;
      }
      BlockType type = BlockType.parse(block, 0, BlockType.MAGIC_LENGTH);
      blocks.add(type.isData() ? BlockType.DATA : type);
      if (type.isData()) {
        firstData = firstData < 0 ? at : firstData;
        lastData = at;
      }
      at += size;
    }
    BlockType indexed =
        blocks.contains(BlockType.LEAF_INDEX) ? BlockType.LEAF_INDEX : BlockType.DATA;
    boolean deep = blocks.contains(BlockType.INTERMEDIATE_INDEX);
    // The trailer has no checksum, yet it says where the data ends and how large the indexes are.
    return (trailer.getEntryCount() > 0) == blocks.contains(BlockType.DATA)
        && trailer.getMetaIndexCount() == blocks.count(BlockType.META)
        && (deep || trailer.getDataIndexCount() == blocks.count(indexed))
        && trailer.getFirstDataBlockOffset() == firstData
        && trailer.getLastDataBlockOffset() == lastData;
  }

  private static boolean matchesChecksums(ByteBuffer block) throws ChecksumException {
    ChecksumType type = ChecksumType.codeToType(block.get(CHECKSUM_TYPE));
    int checked = block.getInt(CHECKED_SIZE);
    ByteBuffer sums = block.duplicate().position(checked);
    if (type == ChecksumType.NULL) {
      // HBase leaves the room for checksums that it was told not to compute.
      return sums.equals(ByteBuffer.allocate(sums.remaining()));
    }
    DataChecksum.newDataChecksum(type.getDataChecksumType(), block.getInt(BYTES_PER_CHECKSUM))
        .verifyChunkedSums(block.duplicate().limit(checked), sums, "", 0);
    return true;
  }
}
