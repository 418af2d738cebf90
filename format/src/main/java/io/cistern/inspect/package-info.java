/** What the HBase shell's helper script, {@code cistern.rb} in this jar, decodes cells with. */
package io.cistern.inspect;
