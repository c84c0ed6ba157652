# Where the font of PDF files is looked for, if the settings name none and there is none in ../share/jobledger/.
FONT ?= /usr/share/fonts/truetype/wqy/wqy-microhei.ttc
PROJECT_FLAGS += -DJOBLEDGER_FONT='"$(FONT)"'
PACKAGES      += libpng
