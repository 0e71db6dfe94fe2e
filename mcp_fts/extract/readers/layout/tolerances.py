"""The distances and counts by which a page's layout is judged. Lengths are in units of the type's size."""

# ---- Words and lines ----
WORD_GAP = 0.7  # a wider gap parts two phrases; a monospaced space has 0.6
SPACE = 0.45  # phrases that were drawn apart are one if they stand so close
TOUCHING = 0.1  # and one word
BASELINE = 0.45  # of the larger type: phrases so close in height are on one line
RAISED = 0.75  # the same, of the smaller type
FLUSH = 0.3  # edges so close are aligned
LEADING = 2.1  # the longest step between the lines of a paragraph or a cell

# ---- Columns of the page ----
MEASURE = 8  # the narrowest column of running text
BLOCK = 56  # its width times its lines; less may be a cell or a column's name
INDENT = 2.5
RAGGED = 0.3  # of a line's width: by so much may the full lines of a paragraph differ
COLUMN_LINES = 3  # on each side of a gutter
PAIRED = 0.6  # of a side's lines; if so many are level with the other side's, they may be rows
BOX_WORDS = 4  # in each line of a small box of text
MOST_BLOCKS = 40  # of text on a page, beside which a gutter is looked for

# ---- Rules, in points ----
SNAP = 1.5  # rules so close are on one line
JOIN = 3.0  # and their ends meet
MOST_RULES = 600  # in one direction; a page with more is a map or a plan

# ---- Tables ----
ROW_STEP = 4.5  # a longer step down ends a table
TALL_ROW = 12  # unless the next row has three cells or more
HEADER_STEP = 2.4  # the longest step between the lines of a header
NAME_STEP = 1.5  # and between those of one name
HALF_LINE = 0.8  # a cell that is centred beside two lines stands so close to each
TIGHT = 0.88  # of the step between rows; a shorter one is between the lines of a cell
LARGER = 1.2  # times a table's type; larger type is a heading's
HANGING = 4  # text that starts so near a table's left edge is not in its second column
UNIT_GAP = 1.5  # between a figure and its unit or sign
CENTRED = 1.5  # a group's name is so close to the middle of its columns
WIDE_RULE = 0.8  # of a table's width: such a rule parts its rows
ALIGNED = 1.0  # figures are so close to flush, as a bracket or sign may hang out of their column
MARGIN_LINES = 3  # that may follow a table which goes on overleaf
LINES_BETWEEN = 12  # two rows of figures, or a table's first one and its top
WORD_ROWS = 3  # the fewest below the first row of a table without figures or a grid
FILLED = 0.7  # of a column's places, and of the figures in such columns, unless each column has a name
SPARSE = 0.03  # of a table's places; with fewer cells they are scattered, as on a map or a plot
HEADER_ROWS = 4  # the most
REGULAR = 0.5  # of a grid's places; with fewer cells it is a form, and with fewer texts a chart
