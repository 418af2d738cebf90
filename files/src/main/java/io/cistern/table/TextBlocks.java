package io.cistern.table;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Cuts a stream of text into blocks of whole rows, which threads can then parse side by side. */
public final class TextBlocks implements Closeable {
  private static final int BLOCK_BYTES = 2 * FileLimits.ROW_BYTES;

  /** A buffer that is filled again and again. */
  public static final class Block {
    private byte[] text = new byte[1 << 14];
    private int length;

    public byte[] text() {
      return text;
    }

    public int length() {
      return length;
    }
  }

  /** Finds where the last whole row ends in text that goes on, or 0 if none does. */
  public interface Cutter {
    int afterLastRow(byte[] text, int length);
  }

  private final InputStream in;
  private final Cutter cutter;
  private byte[] carried = {};
  private long offset;

  /** Takes over a stream of UTF-8. */
  public TextBlocks(InputStream in, Cutter cutter) {
    this.in = in;
    this.cutter = cutter;
  }

  /** Fills a block with the next rows. Returns false at the end. */
  public boolean next(Block block) throws IOException {
    if (block.text.length <= carried.length) {
      block.text = new byte[BLOCK_BYTES];
    }
    System.arraycopy(carried, 0, block.text, 0, carried.length);
    int length = carried.length;
    while (true) {
      length += in.readNBytes(block.text, length, block.text.length - length);
      if (length < block.text.length || length == BLOCK_BYTES) {
        break;
      }
      block.text = Arrays.copyOf(block.text, Math.min(BLOCK_BYTES, 8 * length));
    }
    block.length = length < BLOCK_BYTES ? length : cutter.afterLastRow(block.text, length);
    if (block.length == 0 && length > 0) {
      throw new FileFault("the line at byte " + offset + " is refused: " + LineSyntax.TOO_LONG);
    }
    carried = Arrays.copyOfRange(block.text, block.length, length);
    offset += block.length;
    return length > 0;
  }

  /** Reads all blocks as one run of rows. Closing it closes the stream. */
  public RowReader rows(LineSyntax syntax) {
    Block block = new Block();
    return new RowReader() {
      private RowReader current = syntax.rows(block.text, 0);
      private long before;

      @Override
      public boolean next(Cells row) throws IOException {
        while (!current.next(row)) {
          before += current.lines();
          boolean more = TextBlocks.this.next(block);
          current = syntax.rows(block.text, block.length);
          if (!more) {
            return false;
          }
        }
        row.shiftLine(before);
        return true;
      }

      @Override
      public long lines() {
        return before + current.lines();
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
