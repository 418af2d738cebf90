package io.cistern.ingest.readings;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import io.cistern.table.FileContent;
import io.cistern.table.FileFault;
import io.cistern.table.FileLimits;
import io.cistern.table.LineSyntax;
import java.io.IOException;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;

/** Streams the elements of an XML file. It refuses a DTD, so no entity is ever resolved. */
final class XmlWalk {
  /** Is told of elements by their local names. */
  interface Visitor {
    void start(String name, XMLStreamReader element) throws FileFault;

    /** Takes the text that stood last in the element. It is valid during the call. */
    void end(String name, CharSequence text) throws FileFault;
  }

  private XmlWalk() {}

  static void walk(FileContent content, Visitor visitor) throws IOException {
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // Parsed lazily, text would report its faults with an unchecked exception.
    factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    try (InputStream in = content.text()) {
      walk(factory.createXMLStreamReader(in, "UTF-8"), visitor);
    } catch (XMLStreamException e) {
      if (e.getNestedException() instanceof IOException failure) {
        throw failure;
      }
      String where = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNumber();
      String cause = String.valueOf(e.getMessage()).replaceFirst("(?s)\\s*at \\[row,col.*", "");
      throw new FileFault("it is not valid XML" + where + ": " + cause, e);
    }
  }

  private static void walk(XMLStreamReader xml, Visitor visitor)
      throws XMLStreamException, FileFault {
    StringBuilder text = new StringBuilder();
    int depth = 0;
    while (xml.hasNext()) {
      switch (xml.next()) {
        case XMLStreamConstants.DTD ->
            throw new FileFault("it has a DOCTYPE, which is not allowed");
        case XMLStreamConstants.START_ELEMENT -> {
          if (++depth > FileLimits.NESTING) {
            throw new FileFault("it nests deeper than the limit of " + FileLimits.NESTING);
          }
          text.setLength(0);
          visitor.start(xml.getLocalName(), xml);
        }
        case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> {
          if (text.length() > FileLimits.ROW_BYTES) {
            throw new FileFault("a text is refused: " + LineSyntax.TOO_LONG);
          }
          if (!xml.isWhiteSpace()) {
            text.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
          }
        }
        case XMLStreamConstants.END_ELEMENT -> {
          depth--;
          visitor.end(xml.getLocalName(), text);
          text.setLength(0);
        }
        default -> {}
      }
    }
  }
}
