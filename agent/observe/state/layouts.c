#include "agent/observe/state/layouts.h"

#include <string.h>

#include "agent/hooks/akka/names/names.h"
#include "base/glob.h"

#define IMMUTABLE "scala.collection.immutable."
#define MUTABLE "scala.collection.mutable."
#define EITHER "scala.collection.*mutable."
#define UTIL "java.util."
#define CONCURRENT "java.util.concurrent."

#define NODE(class_glob, recipe)                                                                   \
    { class_glob, TAKT_STYLE_NODE, NULL, recipe }
#define SCALA(class_glob, label, recipe)                                                           \
    { class_glob, TAKT_STYLE_SCALA, label, recipe }
#define SCALA_MAP(class_glob, label, recipe)                                                       \
    { class_glob, TAKT_STYLE_SCALA_MAP, label, recipe }
#define JAVA(class_glob, recipe)                                                                   \
    { class_glob, TAKT_STYLE_JAVA, NULL, recipe }
#define JAVA_MAP(class_glob, recipe)                                                               \
    { class_glob, TAKT_STYLE_JAVA_MAP, NULL, recipe }

static const takt_layout layouts[] = {
    SCALA(IMMUTABLE "List", "List", "=head next|tl"),
    SCALA(IMMUTABLE "Vector", "Vector",
          "@length0 #display0 *prefix1 *prefix2 *prefix3 *prefix4 *prefix5 *data2 *data3 *data4 "
          "*data5 *data6 *suffix5 *suffix4 *suffix3 *suffix2 *suffix1"),
    SCALA(IMMUTABLE "Queue", "Queue", "out <in"),
    SCALA(EITHER "ArraySeq", "ArraySeq", "*unsafeArray|array"),
    SCALA(MUTABLE "WrappedArray", "WrappedArray", "*array"),
    SCALA(MUTABLE "ArrayBuffer", "ArrayBuffer", "@size0 *array:size0"),
    SCALA(MUTABLE "ListBuffer", "ListBuffer", "@len first|start"),
    SCALA(MUTABLE "ArrayDeque", NULL, "*array:start:end"),
    SCALA(MUTABLE "Queue", "Queue", "*array:start:end first0"),
    SCALA(EITHER "Stack", "Stack", "*array:start:end elems"),
    SCALA(MUTABLE "MutableList", "MutableList", "first0"),
    NODE(MUTABLE "LinkedList", "?elem next"),
    SCALA(MUTABLE "PriorityQueue", "PriorityQueue", "resarr"),
    NODE(MUTABLE "PriorityQueue$ResizableArrayAccess", "~array"),

    SCALA(IMMUTABLE "Set$*Set*", "Set", "=elem1 =elem2 =elem3 =elem4"),
    SCALA(IMMUTABLE "HashSet", "Set", "@size0 rootNode elems =key ks"),
    NODE(IMMUTABLE "BitmapIndexedSetNode", "~content"),
    NODE(IMMUTABLE "HashCollision*Node", "content"),
    SCALA(IMMUTABLE "ListSet", "ListSet", "$outer =elem"),
    SCALA(EITHER "TreeSet", "TreeSet", "tree"),
    SCALA(MUTABLE "HashSet", "Set", "@contentSize|tableSize ~table"),
    NODE(MUTABLE "HashSet$Node", "=_key _next"),
    SCALA(MUTABLE "LinkedHashSet", "LinkedHashSet", "@contentSize|tableSize firstEntry"),
    NODE(MUTABLE "LinkedHashSet$Entry", "=key later"),

    SCALA_MAP(IMMUTABLE "Map$*Map*", "Map", "key1>value1 key2>value2 key3>value3 key4>value4"),
    SCALA_MAP(EITHER "Map$WithDefault", "Map", "underlying"),
    SCALA_MAP(IMMUTABLE "HashMap", "Map", "@size0 rootNode elems0|elems key>value kvs"),
    NODE(IMMUTABLE "BitmapIndexedMapNode", "%content"),
    SCALA_MAP(IMMUTABLE "ListMap", "ListMap", "_init|$outer key>_value|value"),
    SCALA_MAP(IMMUTABLE "IntMap", "IntMap", "left key>value right"),
    SCALA_MAP(IMMUTABLE "LongMap", "LongMap", "left key>value right"),
    SCALA_MAP(EITHER "TreeMap", "TreeMap", "tree"),
    NODE(EITHER "*RedBlackTree$*", "root _left|left _key|key>_value|value _right|right"),
    SCALA_MAP(MUTABLE "HashMap", "Map", "@contentSize|tableSize table"),
    NODE(MUTABLE "HashMap$Node", "_key>_value _next"),
    NODE(MUTABLE "DefaultEntry", "key>value next"),
    SCALA_MAP(MUTABLE "LinkedHashMap", "LinkedHashMap", "@contentSize|tableSize firstEntry"),
    NODE(MUTABLE "*LinkedEntry", "key>value later"),
    SCALA_MAP(MUTABLE "ListMap", "ListMap", "elems"),
    SCALA_MAP("scala.collection.concurrent.TrieMap", "TrieMap", "root"),
    NODE("scala.collection.concurrent.?Node", "mainnode array k>v entries|listmap"),

    JAVA(UTIL "ArrayList", "@size *elementData:size"),
    JAVA(UTIL "Vector", "@elementCount *elementData:elementCount"),
    JAVA(UTIL "Arrays$ArrayList", "*a"),
    JAVA(UTIL "LinkedList", "@size first"),
    NODE(UTIL "LinkedList$Node", "=item next"),
    JAVA(UTIL "ArrayDeque", "*elements:head:tail"),
    JAVA(UTIL "*Priority*Queue", "@size *queue:size"),
    JAVA(UTIL "HashSet", "map"),
    JAVA(UTIL "TreeSet", "m"),
    JAVA(UTIL "ImmutableCollections$*12", "?e0 ?e1"),
    JAVA(UTIL "ImmutableCollections$ListN", "*elements"),
    JAVA(UTIL "ImmutableCollections$SetN", "~elements"),
    JAVA(UTIL "Collections$*Collection", "c"),
    JAVA(UTIL "Collections$SetFromMap", "m"),
    JAVA_MAP(UTIL "Collections$SingletonMap", "k>v"),
    JAVA(UTIL "Collections$Singleton*", "=element"),
    JAVA_MAP(UTIL "Collections$*Map", "m"),
    JAVA(UTIL "Collections$Empty*", ""),
    JAVA(CONCURRENT "CopyOnWriteArrayList", "*array"),
    JAVA(CONCURRENT "CopyOnWriteArraySet", "al"),
    JAVA(CONCURRENT "*Linked*Queue", "head"),
    JAVA(CONCURRENT "*Linked*Deque", "first|head"),
    NODE(CONCURRENT "*Linked*$Node", "?item next"),
    JAVA(CONCURRENT "ArrayBlockingQueue", "@count ~items"),
    JAVA(CONCURRENT "ConcurrentHashMap$KeySetView", "map"),
    JAVA(CONCURRENT "ConcurrentSkipListSet", "m"),

    JAVA_MAP(UTIL "LinkedHashMap", "@size head"),
    NODE(UTIL "LinkedHashMap$Entry", "key>value after"),
    JAVA_MAP(UTIL "HashMap", "@size table"),
    JAVA_MAP(UTIL "Properties", "map|table"),
    JAVA_MAP(UTIL "Hashtable", "@count table"),
    NODE(UTIL "HashMap$Node", "key>value next"),
    NODE(UTIL "HashMap$TreeNode", "key>value next"),
    NODE(UTIL "Hashtable$Entry", "key>value next"),
    JAVA_MAP(UTIL "TreeMap", "@size root"),
    NODE(UTIL "TreeMap$Entry", "left key>value right"),
    JAVA_MAP(UTIL "IdentityHashMap", "@size %table"),
    JAVA_MAP(UTIL "ImmutableCollections$Map1", "k0>v0"),
    JAVA_MAP(UTIL "ImmutableCollections$MapN", "@size %table"),
    JAVA_MAP(CONCURRENT "ConcurrentHashMap", "table"),
    NODE(CONCURRENT "ConcurrentHashMap$TreeBin", "first"),
    NODE(CONCURRENT "ConcurrentHashMap$Node", "key>val next"),
    JAVA_MAP(CONCURRENT "ConcurrentSkipListMap", "head"),
    NODE(CONCURRENT "ConcurrentSkipListMap$Index", "node"),
    NODE(CONCURRENT "ConcurrentSkipListMap$Node", "key>val|value next"),

    TAKT_AKKA_LAYOUTS(JAVA, SCALA, NODE),
};

const takt_layout *takt_layout_of(const char *class_name) {
    for (size_t i = 0; i < TAKT_COUNT(layouts); i++) {
        if (takt_glob_matches(layouts[i].class_glob, class_name, strlen(class_name)))
            return &layouts[i];
    }
    return NULL;
}
