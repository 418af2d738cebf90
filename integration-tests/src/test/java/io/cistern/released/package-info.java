/** Stores that released versions wrote, which every later version must read the same. */
package io.cistern.released;
