package workloads;

import java.io.IOException;
import java.io.StringReader;
import java.util.function.LongSupplier;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/** Parses a document with the JDK's XML parser, and queries it by XPath. */
public final class Xml implements LongSupplier {
    private final StringBuilder text = new StringBuilder("<shelf>");
    private final XPath xpath = XPathFactory.newInstance().newXPath();
    private final DocumentBuilder parser;

    public Xml() throws ParserConfigurationException {
        parser = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        for (String word : Words.list(2000)) {
            text.append("<book pages='" + word.length() * 40 + "'><title>" + word +
                        " &amp; more</title></book>");
        }
        text.append("</shelf>");
    }

    @Override
    public long getAsLong() {
        try {
            Document shelf = parser.parse(new InputSource(new StringReader(text.toString())));
            return Long.parseLong(
                xpath.evaluate("sum(//book[contains(title, 'ri')]/@pages)", shelf));
        } catch (IOException | SAXException | XPathExpressionException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
