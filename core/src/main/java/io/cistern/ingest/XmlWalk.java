package io.cistern.ingest;

import io.cistern.table.Content;
import io.cistern.table.FileFault;
import io.cistern.table.Limits;
import io.cistern.table.LineSyntax;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.MissingResourceException;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Streams the elements of an XML file. It refuses a DTD, so no entity is ever resolved. */
final class XmlWalk {
  /** Is told of elements by their local names. */
  interface Visitor {
    void start(String name, XMLStreamReader element) throws FileFault;

    /** Takes the text that stood last in the element. */
    void end(String name, String text) throws FileFault;
  }

  private XmlWalk() {}

  static void walk(Content content, Visitor visitor) throws IOException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
    try (Reader in = new InputStreamReader(content.text(), StandardCharsets.UTF_8)) {
      walk(factory.createXMLStreamReader(in), visitor);
    } catch (XMLStreamException e) {
      if (e.getNestedException() instanceof IOException failure) {
        throw failure;
      }
      String where = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNumber();
      String cause = String.valueOf(e.getMessage()).replaceFirst("(?s).*Message: ", "");
      throw new FileFault("it is not valid XML" + where + ": " + cause, e);
    } catch (MissingResourceException e) {
      // The JDK's parser has no message for some faults inside a DTD.
      throw new FileFault("it is not valid XML", e);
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
          if (++depth > Limits.NESTING) {
            throw new FileFault("it nests deeper than the limit of " + Limits.NESTING);
          }
          text.setLength(0);
          visitor.start(xml.getLocalName(), xml);
        }
        case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> {
          if (text.length() > Limits.ROW_BYTES) {
            throw new FileFault("a text is refused: " + LineSyntax.TOO_LONG);
          }
          text.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
        }
        case XMLStreamConstants.END_ELEMENT -> {
          depth--;
          visitor.end(xml.getLocalName(), text.toString().strip());
          text.setLength(0);
        }
        default -> {}
      }
    }
  }
}
