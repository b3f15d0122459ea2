// Code generated from Throng.g4 by ANTLR 4.13.2. DO NOT EDIT.

package parser // Throng
import (
	"fmt"
	"strconv"
	"sync"

	"github.com/antlr4-go/antlr/v4"
)

// Suppress unused import errors
var _ = fmt.Printf
var _ = strconv.Itoa
var _ = sync.Once{}

type ThrongParser struct {
	*antlr.BaseParser
}

var ThrongParserStaticData struct {
	once                   sync.Once
	serializedATN          []int32
	LiteralNames           []string
	SymbolicNames          []string
	RuleNames              []string
	PredictionContextCache *antlr.PredictionContextCache
	atn                    *antlr.ATN
	decisionToDFA          []*antlr.DFA
}

func throngParserInit() {
	staticData := &ThrongParserStaticData
	staticData.LiteralNames = []string{
		"", "", "", "", "", "", "", "'<'", "'<='", "'>'", "'>='", "'('", "')'",
		"','", "'@'", "'ago'", "'all'", "'anniversary'", "'any'", "'atleast'",
		"'before'", "'between'", "'bucket'", "'count'", "'current_streak'",
		"'day'", "'days'", "'exactly'", "'false'", "'in'", "'is'", "'last'",
		"'like'", "'near'", "'next'", "'null'", "'on'", "'since'", "'streak'",
		"'sum'", "'today'", "'true'", "", "'users'", "", "'yesterday'",
	}
	staticData.SymbolicNames = []string{
		"", "AND", "OR", "XOR", "NOT", "EQ", "NE", "LT", "LE", "GT", "GE", "LPAREN",
		"RPAREN", "COMMA", "AT", "AGO", "ALL", "ANNIVERSARY", "ANY", "ATLEAST",
		"BEFORE", "BETWEEN", "BUCKET", "COUNT", "CURRENT_STREAK", "DAY", "DAYS",
		"EXACTLY", "FALSE", "IN", "IS", "LAST", "LIKE", "NEAR", "NEXT", "NULL",
		"ON", "SINCE", "STREAK", "SUM", "TODAY", "TRUE", "UNIT", "USERS", "WEEKS",
		"YESTERDAY", "DATE", "NUMBER", "DISTANCE", "PERIOD", "NAME", "QUOTED_NAME",
		"TEXT", "SPACE", "COMMENT", "STRAY",
	}
	staticData.RuleNames = []string{
		"expression", "disjunction", "parity", "conjunction", "negation", "group",
		"threshold", "vote", "condition", "named", "segment", "tags", "users",
		"aggregate", "bucket", "last", "latest", "anniversary", "near", "distance",
		"test", "comparison", "operator", "between", "list", "like", "isNull",
		"window", "openWindow", "period", "value", "date", "bareDate", "name",
	}
	staticData.PredictionContextCache = antlr.NewPredictionContextCache()
	staticData.serializedATN = []int32{
		4, 1, 55, 316, 2, 0, 7, 0, 2, 1, 7, 1, 2, 2, 7, 2, 2, 3, 7, 3, 2, 4, 7,
		4, 2, 5, 7, 5, 2, 6, 7, 6, 2, 7, 7, 7, 2, 8, 7, 8, 2, 9, 7, 9, 2, 10, 7,
		10, 2, 11, 7, 11, 2, 12, 7, 12, 2, 13, 7, 13, 2, 14, 7, 14, 2, 15, 7, 15,
		2, 16, 7, 16, 2, 17, 7, 17, 2, 18, 7, 18, 2, 19, 7, 19, 2, 20, 7, 20, 2,
		21, 7, 21, 2, 22, 7, 22, 2, 23, 7, 23, 2, 24, 7, 24, 2, 25, 7, 25, 2, 26,
		7, 26, 2, 27, 7, 27, 2, 28, 7, 28, 2, 29, 7, 29, 2, 30, 7, 30, 2, 31, 7,
		31, 2, 32, 7, 32, 2, 33, 7, 33, 1, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1, 5,
		1, 75, 8, 1, 10, 1, 12, 1, 78, 9, 1, 1, 2, 1, 2, 1, 2, 5, 2, 83, 8, 2,
		10, 2, 12, 2, 86, 9, 2, 1, 3, 1, 3, 1, 3, 5, 3, 91, 8, 3, 10, 3, 12, 3,
		94, 9, 3, 1, 4, 1, 4, 1, 4, 1, 4, 1, 4, 3, 4, 101, 8, 4, 1, 5, 1, 5, 1,
		5, 1, 5, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 4, 6, 112, 8, 6, 11, 6, 12, 6, 113,
		1, 6, 1, 6, 1, 7, 1, 7, 3, 7, 120, 8, 7, 1, 8, 1, 8, 1, 8, 1, 8, 1, 8,
		1, 8, 1, 8, 1, 8, 1, 8, 3, 8, 131, 8, 8, 1, 9, 1, 9, 3, 9, 135, 8, 9, 1,
		10, 1, 10, 1, 10, 1, 11, 1, 11, 1, 11, 3, 11, 143, 8, 11, 1, 11, 1, 11,
		1, 11, 1, 11, 1, 11, 3, 11, 150, 8, 11, 1, 12, 1, 12, 1, 12, 1, 12, 1,
		12, 5, 12, 157, 8, 12, 10, 12, 12, 12, 160, 9, 12, 1, 12, 1, 12, 1, 13,
		1, 13, 1, 13, 1, 13, 3, 13, 168, 8, 13, 1, 13, 1, 13, 1, 13, 3, 13, 173,
		8, 13, 1, 13, 1, 13, 1, 13, 1, 14, 1, 14, 1, 14, 1, 14, 1, 14, 1, 14, 1,
		15, 1, 15, 1, 15, 1, 15, 3, 15, 188, 8, 15, 1, 16, 1, 16, 1, 16, 1, 16,
		1, 16, 1, 17, 1, 17, 1, 17, 1, 17, 1, 17, 3, 17, 200, 8, 17, 1, 17, 1,
		17, 1, 18, 1, 18, 1, 18, 1, 18, 1, 18, 1, 18, 1, 18, 1, 18, 1, 18, 1, 18,
		1, 18, 1, 19, 1, 19, 1, 19, 3, 19, 218, 8, 19, 1, 20, 1, 20, 1, 20, 1,
		20, 3, 20, 224, 8, 20, 1, 20, 1, 20, 1, 20, 1, 20, 3, 20, 230, 8, 20, 1,
		20, 3, 20, 233, 8, 20, 1, 21, 1, 21, 1, 21, 1, 21, 3, 21, 239, 8, 21, 1,
		21, 1, 21, 3, 21, 243, 8, 21, 3, 21, 245, 8, 21, 1, 22, 1, 22, 1, 23, 1,
		23, 1, 23, 1, 23, 1, 23, 1, 24, 1, 24, 1, 24, 1, 24, 1, 24, 5, 24, 259,
		8, 24, 10, 24, 12, 24, 262, 9, 24, 1, 24, 1, 24, 1, 25, 1, 25, 1, 25, 1,
		26, 1, 26, 3, 26, 271, 8, 26, 1, 26, 1, 26, 1, 27, 1, 27, 1, 27, 1, 27,
		1, 27, 1, 27, 3, 27, 281, 8, 27, 1, 28, 1, 28, 1, 28, 1, 28, 1, 28, 3,
		28, 288, 8, 28, 1, 29, 1, 29, 1, 29, 3, 29, 293, 8, 29, 1, 30, 1, 30, 1,
		30, 1, 30, 1, 30, 3, 30, 300, 8, 30, 1, 31, 1, 31, 3, 31, 304, 8, 31, 1,
		32, 1, 32, 1, 32, 1, 32, 1, 32, 1, 32, 3, 32, 312, 8, 32, 1, 33, 1, 33,
		1, 33, 0, 0, 34, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28,
		30, 32, 34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62, 64,
		66, 0, 8, 2, 0, 19, 19, 27, 27, 2, 0, 47, 47, 52, 52, 3, 0, 23, 23, 26,
		26, 38, 39, 1, 0, 5, 10, 2, 0, 31, 31, 34, 34, 2, 0, 20, 20, 36, 37, 2,
		0, 25, 26, 44, 44, 2, 0, 15, 45, 48, 51, 328, 0, 68, 1, 0, 0, 0, 2, 71,
		1, 0, 0, 0, 4, 79, 1, 0, 0, 0, 6, 87, 1, 0, 0, 0, 8, 100, 1, 0, 0, 0, 10,
		102, 1, 0, 0, 0, 12, 106, 1, 0, 0, 0, 14, 119, 1, 0, 0, 0, 16, 130, 1,
		0, 0, 0, 18, 132, 1, 0, 0, 0, 20, 136, 1, 0, 0, 0, 22, 149, 1, 0, 0, 0,
		24, 151, 1, 0, 0, 0, 26, 172, 1, 0, 0, 0, 28, 177, 1, 0, 0, 0, 30, 183,
		1, 0, 0, 0, 32, 189, 1, 0, 0, 0, 34, 194, 1, 0, 0, 0, 36, 203, 1, 0, 0,
		0, 38, 217, 1, 0, 0, 0, 40, 232, 1, 0, 0, 0, 42, 244, 1, 0, 0, 0, 44, 246,
		1, 0, 0, 0, 46, 248, 1, 0, 0, 0, 48, 253, 1, 0, 0, 0, 50, 265, 1, 0, 0,
		0, 52, 268, 1, 0, 0, 0, 54, 280, 1, 0, 0, 0, 56, 287, 1, 0, 0, 0, 58, 292,
		1, 0, 0, 0, 60, 299, 1, 0, 0, 0, 62, 303, 1, 0, 0, 0, 64, 311, 1, 0, 0,
		0, 66, 313, 1, 0, 0, 0, 68, 69, 3, 2, 1, 0, 69, 70, 5, 0, 0, 1, 70, 1,
		1, 0, 0, 0, 71, 76, 3, 4, 2, 0, 72, 73, 5, 2, 0, 0, 73, 75, 3, 4, 2, 0,
		74, 72, 1, 0, 0, 0, 75, 78, 1, 0, 0, 0, 76, 74, 1, 0, 0, 0, 76, 77, 1,
		0, 0, 0, 77, 3, 1, 0, 0, 0, 78, 76, 1, 0, 0, 0, 79, 84, 3, 6, 3, 0, 80,
		81, 5, 3, 0, 0, 81, 83, 3, 6, 3, 0, 82, 80, 1, 0, 0, 0, 83, 86, 1, 0, 0,
		0, 84, 82, 1, 0, 0, 0, 84, 85, 1, 0, 0, 0, 85, 5, 1, 0, 0, 0, 86, 84, 1,
		0, 0, 0, 87, 92, 3, 8, 4, 0, 88, 89, 5, 1, 0, 0, 89, 91, 3, 8, 4, 0, 90,
		88, 1, 0, 0, 0, 91, 94, 1, 0, 0, 0, 92, 90, 1, 0, 0, 0, 92, 93, 1, 0, 0,
		0, 93, 7, 1, 0, 0, 0, 94, 92, 1, 0, 0, 0, 95, 96, 5, 4, 0, 0, 96, 101,
		3, 8, 4, 0, 97, 101, 3, 10, 5, 0, 98, 101, 3, 12, 6, 0, 99, 101, 3, 16,
		8, 0, 100, 95, 1, 0, 0, 0, 100, 97, 1, 0, 0, 0, 100, 98, 1, 0, 0, 0, 100,
		99, 1, 0, 0, 0, 101, 9, 1, 0, 0, 0, 102, 103, 5, 11, 0, 0, 103, 104, 3,
		2, 1, 0, 104, 105, 5, 12, 0, 0, 105, 11, 1, 0, 0, 0, 106, 107, 7, 0, 0,
		0, 107, 108, 5, 11, 0, 0, 108, 111, 5, 47, 0, 0, 109, 110, 5, 13, 0, 0,
		110, 112, 3, 14, 7, 0, 111, 109, 1, 0, 0, 0, 112, 113, 1, 0, 0, 0, 113,
		111, 1, 0, 0, 0, 113, 114, 1, 0, 0, 0, 114, 115, 1, 0, 0, 0, 115, 116,
		5, 12, 0, 0, 116, 13, 1, 0, 0, 0, 117, 120, 5, 52, 0, 0, 118, 120, 3, 2,
		1, 0, 119, 117, 1, 0, 0, 0, 119, 118, 1, 0, 0, 0, 120, 15, 1, 0, 0, 0,
		121, 131, 3, 18, 9, 0, 122, 131, 3, 20, 10, 0, 123, 131, 3, 22, 11, 0,
		124, 131, 3, 24, 12, 0, 125, 131, 3, 26, 13, 0, 126, 131, 3, 28, 14, 0,
		127, 131, 3, 30, 15, 0, 128, 131, 3, 34, 17, 0, 129, 131, 3, 36, 18, 0,
		130, 121, 1, 0, 0, 0, 130, 122, 1, 0, 0, 0, 130, 123, 1, 0, 0, 0, 130,
		124, 1, 0, 0, 0, 130, 125, 1, 0, 0, 0, 130, 126, 1, 0, 0, 0, 130, 127,
		1, 0, 0, 0, 130, 128, 1, 0, 0, 0, 130, 129, 1, 0, 0, 0, 131, 17, 1, 0,
		0, 0, 132, 134, 3, 66, 33, 0, 133, 135, 3, 40, 20, 0, 134, 133, 1, 0, 0,
		0, 134, 135, 1, 0, 0, 0, 135, 19, 1, 0, 0, 0, 136, 137, 5, 14, 0, 0, 137,
		138, 3, 66, 33, 0, 138, 21, 1, 0, 0, 0, 139, 140, 5, 16, 0, 0, 140, 142,
		5, 11, 0, 0, 141, 143, 5, 52, 0, 0, 142, 141, 1, 0, 0, 0, 142, 143, 1,
		0, 0, 0, 143, 144, 1, 0, 0, 0, 144, 150, 5, 12, 0, 0, 145, 146, 5, 18,
		0, 0, 146, 147, 5, 11, 0, 0, 147, 148, 5, 52, 0, 0, 148, 150, 5, 12, 0,
		0, 149, 139, 1, 0, 0, 0, 149, 145, 1, 0, 0, 0, 150, 23, 1, 0, 0, 0, 151,
		152, 5, 43, 0, 0, 152, 153, 5, 11, 0, 0, 153, 158, 7, 1, 0, 0, 154, 155,
		5, 13, 0, 0, 155, 157, 7, 1, 0, 0, 156, 154, 1, 0, 0, 0, 157, 160, 1, 0,
		0, 0, 158, 156, 1, 0, 0, 0, 158, 159, 1, 0, 0, 0, 159, 161, 1, 0, 0, 0,
		160, 158, 1, 0, 0, 0, 161, 162, 5, 12, 0, 0, 162, 25, 1, 0, 0, 0, 163,
		164, 7, 2, 0, 0, 164, 165, 5, 11, 0, 0, 165, 167, 3, 66, 33, 0, 166, 168,
		3, 54, 27, 0, 167, 166, 1, 0, 0, 0, 167, 168, 1, 0, 0, 0, 168, 173, 1,
		0, 0, 0, 169, 170, 5, 24, 0, 0, 170, 171, 5, 11, 0, 0, 171, 173, 3, 66,
		33, 0, 172, 163, 1, 0, 0, 0, 172, 169, 1, 0, 0, 0, 173, 174, 1, 0, 0, 0,
		174, 175, 5, 12, 0, 0, 175, 176, 3, 42, 21, 0, 176, 27, 1, 0, 0, 0, 177,
		178, 5, 22, 0, 0, 178, 179, 5, 11, 0, 0, 179, 180, 5, 52, 0, 0, 180, 181,
		5, 12, 0, 0, 181, 182, 3, 42, 21, 0, 182, 29, 1, 0, 0, 0, 183, 184, 3,
		32, 16, 0, 184, 187, 3, 44, 22, 0, 185, 188, 3, 32, 16, 0, 186, 188, 3,
		62, 31, 0, 187, 185, 1, 0, 0, 0, 187, 186, 1, 0, 0, 0, 188, 31, 1, 0, 0,
		0, 189, 190, 5, 31, 0, 0, 190, 191, 5, 11, 0, 0, 191, 192, 3, 66, 33, 0,
		192, 193, 5, 12, 0, 0, 193, 33, 1, 0, 0, 0, 194, 195, 5, 17, 0, 0, 195,
		196, 5, 11, 0, 0, 196, 197, 3, 66, 33, 0, 197, 199, 5, 12, 0, 0, 198, 200,
		5, 4, 0, 0, 199, 198, 1, 0, 0, 0, 199, 200, 1, 0, 0, 0, 200, 201, 1, 0,
		0, 0, 201, 202, 3, 54, 27, 0, 202, 35, 1, 0, 0, 0, 203, 204, 5, 33, 0,
		0, 204, 205, 5, 11, 0, 0, 205, 206, 3, 66, 33, 0, 206, 207, 5, 13, 0, 0,
		207, 208, 5, 47, 0, 0, 208, 209, 5, 13, 0, 0, 209, 210, 5, 47, 0, 0, 210,
		211, 5, 13, 0, 0, 211, 212, 3, 38, 19, 0, 212, 213, 5, 12, 0, 0, 213, 37,
		1, 0, 0, 0, 214, 215, 5, 47, 0, 0, 215, 218, 5, 42, 0, 0, 216, 218, 5,
		48, 0, 0, 217, 214, 1, 0, 0, 0, 217, 216, 1, 0, 0, 0, 218, 39, 1, 0, 0,
		0, 219, 220, 3, 44, 22, 0, 220, 221, 3, 60, 30, 0, 221, 233, 1, 0, 0, 0,
		222, 224, 5, 4, 0, 0, 223, 222, 1, 0, 0, 0, 223, 224, 1, 0, 0, 0, 224,
		229, 1, 0, 0, 0, 225, 230, 3, 46, 23, 0, 226, 230, 3, 48, 24, 0, 227, 230,
		3, 50, 25, 0, 228, 230, 3, 56, 28, 0, 229, 225, 1, 0, 0, 0, 229, 226, 1,
		0, 0, 0, 229, 227, 1, 0, 0, 0, 229, 228, 1, 0, 0, 0, 230, 233, 1, 0, 0,
		0, 231, 233, 3, 52, 26, 0, 232, 219, 1, 0, 0, 0, 232, 223, 1, 0, 0, 0,
		232, 231, 1, 0, 0, 0, 233, 41, 1, 0, 0, 0, 234, 235, 3, 44, 22, 0, 235,
		236, 3, 60, 30, 0, 236, 245, 1, 0, 0, 0, 237, 239, 5, 4, 0, 0, 238, 237,
		1, 0, 0, 0, 238, 239, 1, 0, 0, 0, 239, 242, 1, 0, 0, 0, 240, 243, 3, 46,
		23, 0, 241, 243, 3, 48, 24, 0, 242, 240, 1, 0, 0, 0, 242, 241, 1, 0, 0,
		0, 243, 245, 1, 0, 0, 0, 244, 234, 1, 0, 0, 0, 244, 238, 1, 0, 0, 0, 245,
		43, 1, 0, 0, 0, 246, 247, 7, 3, 0, 0, 247, 45, 1, 0, 0, 0, 248, 249, 5,
		21, 0, 0, 249, 250, 3, 60, 30, 0, 250, 251, 5, 1, 0, 0, 251, 252, 3, 60,
		30, 0, 252, 47, 1, 0, 0, 0, 253, 254, 5, 29, 0, 0, 254, 255, 5, 11, 0,
		0, 255, 260, 3, 60, 30, 0, 256, 257, 5, 13, 0, 0, 257, 259, 3, 60, 30,
		0, 258, 256, 1, 0, 0, 0, 259, 262, 1, 0, 0, 0, 260, 258, 1, 0, 0, 0, 260,
		261, 1, 0, 0, 0, 261, 263, 1, 0, 0, 0, 262, 260, 1, 0, 0, 0, 263, 264,
		5, 12, 0, 0, 264, 49, 1, 0, 0, 0, 265, 266, 5, 32, 0, 0, 266, 267, 5, 52,
		0, 0, 267, 51, 1, 0, 0, 0, 268, 270, 5, 30, 0, 0, 269, 271, 5, 4, 0, 0,
		270, 269, 1, 0, 0, 0, 270, 271, 1, 0, 0, 0, 271, 272, 1, 0, 0, 0, 272,
		273, 5, 35, 0, 0, 273, 53, 1, 0, 0, 0, 274, 281, 3, 56, 28, 0, 275, 276,
		5, 21, 0, 0, 276, 277, 3, 62, 31, 0, 277, 278, 5, 1, 0, 0, 278, 279, 3,
		62, 31, 0, 279, 281, 1, 0, 0, 0, 280, 274, 1, 0, 0, 0, 280, 275, 1, 0,
		0, 0, 281, 55, 1, 0, 0, 0, 282, 283, 5, 29, 0, 0, 283, 284, 7, 4, 0, 0,
		284, 288, 3, 58, 29, 0, 285, 286, 7, 5, 0, 0, 286, 288, 3, 62, 31, 0, 287,
		282, 1, 0, 0, 0, 287, 285, 1, 0, 0, 0, 288, 57, 1, 0, 0, 0, 289, 290, 5,
		47, 0, 0, 290, 293, 7, 6, 0, 0, 291, 293, 5, 49, 0, 0, 292, 289, 1, 0,
		0, 0, 292, 291, 1, 0, 0, 0, 293, 59, 1, 0, 0, 0, 294, 300, 5, 47, 0, 0,
		295, 300, 5, 52, 0, 0, 296, 300, 5, 41, 0, 0, 297, 300, 5, 28, 0, 0, 298,
		300, 3, 64, 32, 0, 299, 294, 1, 0, 0, 0, 299, 295, 1, 0, 0, 0, 299, 296,
		1, 0, 0, 0, 299, 297, 1, 0, 0, 0, 299, 298, 1, 0, 0, 0, 300, 61, 1, 0,
		0, 0, 301, 304, 5, 52, 0, 0, 302, 304, 3, 64, 32, 0, 303, 301, 1, 0, 0,
		0, 303, 302, 1, 0, 0, 0, 304, 63, 1, 0, 0, 0, 305, 312, 5, 46, 0, 0, 306,
		312, 5, 40, 0, 0, 307, 312, 5, 45, 0, 0, 308, 309, 3, 58, 29, 0, 309, 310,
		5, 15, 0, 0, 310, 312, 1, 0, 0, 0, 311, 305, 1, 0, 0, 0, 311, 306, 1, 0,
		0, 0, 311, 307, 1, 0, 0, 0, 311, 308, 1, 0, 0, 0, 312, 65, 1, 0, 0, 0,
		313, 314, 7, 7, 0, 0, 314, 67, 1, 0, 0, 0, 30, 76, 84, 92, 100, 113, 119,
		130, 134, 142, 149, 158, 167, 172, 187, 199, 217, 223, 229, 232, 238, 242,
		244, 260, 270, 280, 287, 292, 299, 303, 311,
	}
	deserializer := antlr.NewATNDeserializer(nil)
	staticData.atn = deserializer.Deserialize(staticData.serializedATN)
	atn := staticData.atn
	staticData.decisionToDFA = make([]*antlr.DFA, len(atn.DecisionToState))
	decisionToDFA := staticData.decisionToDFA
	for index, state := range atn.DecisionToState {
		decisionToDFA[index] = antlr.NewDFA(state, index)
	}
}

// ThrongParserInit initializes any static state used to implement ThrongParser. By default the
// static state used to implement the parser is lazily initialized during the first call to
// NewThrongParser(). You can call this function if you wish to initialize the static state ahead
// of time.
func ThrongParserInit() {
	staticData := &ThrongParserStaticData
	staticData.once.Do(throngParserInit)
}

// NewThrongParser produces a new parser instance for the optional input antlr.TokenStream.
func NewThrongParser(input antlr.TokenStream) *ThrongParser {
	ThrongParserInit()
	this := new(ThrongParser)
	this.BaseParser = antlr.NewBaseParser(input)
	staticData := &ThrongParserStaticData
	this.Interpreter = antlr.NewParserATNSimulator(this, staticData.atn, staticData.decisionToDFA, staticData.PredictionContextCache)
	this.RuleNames = staticData.RuleNames
	this.LiteralNames = staticData.LiteralNames
	this.SymbolicNames = staticData.SymbolicNames
	this.GrammarFileName = "Throng.g4"

	return this
}

// ThrongParser tokens.
const (
	ThrongParserEOF            = antlr.TokenEOF
	ThrongParserAND            = 1
	ThrongParserOR             = 2
	ThrongParserXOR            = 3
	ThrongParserNOT            = 4
	ThrongParserEQ             = 5
	ThrongParserNE             = 6
	ThrongParserLT             = 7
	ThrongParserLE             = 8
	ThrongParserGT             = 9
	ThrongParserGE             = 10
	ThrongParserLPAREN         = 11
	ThrongParserRPAREN         = 12
	ThrongParserCOMMA          = 13
	ThrongParserAT             = 14
	ThrongParserAGO            = 15
	ThrongParserALL            = 16
	ThrongParserANNIVERSARY    = 17
	ThrongParserANY            = 18
	ThrongParserATLEAST        = 19
	ThrongParserBEFORE         = 20
	ThrongParserBETWEEN        = 21
	ThrongParserBUCKET         = 22
	ThrongParserCOUNT          = 23
	ThrongParserCURRENT_STREAK = 24
	ThrongParserDAY            = 25
	ThrongParserDAYS           = 26
	ThrongParserEXACTLY        = 27
	ThrongParserFALSE          = 28
	ThrongParserIN             = 29
	ThrongParserIS             = 30
	ThrongParserLAST           = 31
	ThrongParserLIKE           = 32
	ThrongParserNEAR           = 33
	ThrongParserNEXT           = 34
	ThrongParserNULL           = 35
	ThrongParserON             = 36
	ThrongParserSINCE          = 37
	ThrongParserSTREAK         = 38
	ThrongParserSUM            = 39
	ThrongParserTODAY          = 40
	ThrongParserTRUE           = 41
	ThrongParserUNIT           = 42
	ThrongParserUSERS          = 43
	ThrongParserWEEKS          = 44
	ThrongParserYESTERDAY      = 45
	ThrongParserDATE           = 46
	ThrongParserNUMBER         = 47
	ThrongParserDISTANCE       = 48
	ThrongParserPERIOD         = 49
	ThrongParserNAME           = 50
	ThrongParserQUOTED_NAME    = 51
	ThrongParserTEXT           = 52
	ThrongParserSPACE          = 53
	ThrongParserCOMMENT        = 54
	ThrongParserSTRAY          = 55
)

// ThrongParser rules.
const (
	ThrongParserRULE_expression  = 0
	ThrongParserRULE_disjunction = 1
	ThrongParserRULE_parity      = 2
	ThrongParserRULE_conjunction = 3
	ThrongParserRULE_negation    = 4
	ThrongParserRULE_group       = 5
	ThrongParserRULE_threshold   = 6
	ThrongParserRULE_vote        = 7
	ThrongParserRULE_condition   = 8
	ThrongParserRULE_named       = 9
	ThrongParserRULE_segment     = 10
	ThrongParserRULE_tags        = 11
	ThrongParserRULE_users       = 12
	ThrongParserRULE_aggregate   = 13
	ThrongParserRULE_bucket      = 14
	ThrongParserRULE_last        = 15
	ThrongParserRULE_latest      = 16
	ThrongParserRULE_anniversary = 17
	ThrongParserRULE_near        = 18
	ThrongParserRULE_distance    = 19
	ThrongParserRULE_test        = 20
	ThrongParserRULE_comparison  = 21
	ThrongParserRULE_operator    = 22
	ThrongParserRULE_between     = 23
	ThrongParserRULE_list        = 24
	ThrongParserRULE_like        = 25
	ThrongParserRULE_isNull      = 26
	ThrongParserRULE_window      = 27
	ThrongParserRULE_openWindow  = 28
	ThrongParserRULE_period      = 29
	ThrongParserRULE_value       = 30
	ThrongParserRULE_date        = 31
	ThrongParserRULE_bareDate    = 32
	ThrongParserRULE_name        = 33
)

// IExpressionContext is an interface to support dynamic dispatch.
type IExpressionContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	Disjunction() IDisjunctionContext
	EOF() antlr.TerminalNode

	// IsExpressionContext differentiates from other interfaces.
	IsExpressionContext()
}

type ExpressionContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyExpressionContext() *ExpressionContext {
	var p = new(ExpressionContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_expression
	return p
}

func InitEmptyExpressionContext(p *ExpressionContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_expression
}

func (*ExpressionContext) IsExpressionContext() {}

func NewExpressionContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *ExpressionContext {
	var p = new(ExpressionContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_expression

	return p
}

func (s *ExpressionContext) GetParser() antlr.Parser { return s.parser }

func (s *ExpressionContext) Disjunction() IDisjunctionContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IDisjunctionContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IDisjunctionContext)
}

func (s *ExpressionContext) EOF() antlr.TerminalNode {
	return s.GetToken(ThrongParserEOF, 0)
}

func (s *ExpressionContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *ExpressionContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Expression() (localctx IExpressionContext) {
	localctx = NewExpressionContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 0, ThrongParserRULE_expression)
	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(68)
		p.Disjunction()
	}
	{
		p.SetState(69)
		p.Match(ThrongParserEOF)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IDisjunctionContext is an interface to support dynamic dispatch.
type IDisjunctionContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Get_parity returns the _parity rule contexts.
	Get_parity() IParityContext

	// Set_parity sets the _parity rule contexts.
	Set_parity(IParityContext)

	// GetTerms returns the terms rule context list.
	GetTerms() []IParityContext

	// SetTerms sets the terms rule context list.
	SetTerms([]IParityContext)

	// Getter signatures
	AllParity() []IParityContext
	Parity(i int) IParityContext
	AllOR() []antlr.TerminalNode
	OR(i int) antlr.TerminalNode

	// IsDisjunctionContext differentiates from other interfaces.
	IsDisjunctionContext()
}

type DisjunctionContext struct {
	antlr.BaseParserRuleContext
	parser  antlr.Parser
	_parity IParityContext
	terms   []IParityContext
}

func NewEmptyDisjunctionContext() *DisjunctionContext {
	var p = new(DisjunctionContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_disjunction
	return p
}

func InitEmptyDisjunctionContext(p *DisjunctionContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_disjunction
}

func (*DisjunctionContext) IsDisjunctionContext() {}

func NewDisjunctionContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *DisjunctionContext {
	var p = new(DisjunctionContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_disjunction

	return p
}

func (s *DisjunctionContext) GetParser() antlr.Parser { return s.parser }

func (s *DisjunctionContext) Get_parity() IParityContext { return s._parity }

func (s *DisjunctionContext) Set_parity(v IParityContext) { s._parity = v }

func (s *DisjunctionContext) GetTerms() []IParityContext { return s.terms }

func (s *DisjunctionContext) SetTerms(v []IParityContext) { s.terms = v }

func (s *DisjunctionContext) AllParity() []IParityContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IParityContext); ok {
			len++
		}
	}

	tst := make([]IParityContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IParityContext); ok {
			tst[i] = t.(IParityContext)
			i++
		}
	}

	return tst
}

func (s *DisjunctionContext) Parity(i int) IParityContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IParityContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IParityContext)
}

func (s *DisjunctionContext) AllOR() []antlr.TerminalNode {
	return s.GetTokens(ThrongParserOR)
}

func (s *DisjunctionContext) OR(i int) antlr.TerminalNode {
	return s.GetToken(ThrongParserOR, i)
}

func (s *DisjunctionContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *DisjunctionContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Disjunction() (localctx IDisjunctionContext) {
	localctx = NewDisjunctionContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 2, ThrongParserRULE_disjunction)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(71)

		var _x = p.Parity()

		localctx.(*DisjunctionContext)._parity = _x
	}
	localctx.(*DisjunctionContext).terms = append(localctx.(*DisjunctionContext).terms, localctx.(*DisjunctionContext)._parity)
	p.SetState(76)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	for _la == ThrongParserOR {
		{
			p.SetState(72)
			p.Match(ThrongParserOR)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(73)

			var _x = p.Parity()

			localctx.(*DisjunctionContext)._parity = _x
		}
		localctx.(*DisjunctionContext).terms = append(localctx.(*DisjunctionContext).terms, localctx.(*DisjunctionContext)._parity)

		p.SetState(78)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IParityContext is an interface to support dynamic dispatch.
type IParityContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Get_conjunction returns the _conjunction rule contexts.
	Get_conjunction() IConjunctionContext

	// Set_conjunction sets the _conjunction rule contexts.
	Set_conjunction(IConjunctionContext)

	// GetTerms returns the terms rule context list.
	GetTerms() []IConjunctionContext

	// SetTerms sets the terms rule context list.
	SetTerms([]IConjunctionContext)

	// Getter signatures
	AllConjunction() []IConjunctionContext
	Conjunction(i int) IConjunctionContext
	AllXOR() []antlr.TerminalNode
	XOR(i int) antlr.TerminalNode

	// IsParityContext differentiates from other interfaces.
	IsParityContext()
}

type ParityContext struct {
	antlr.BaseParserRuleContext
	parser       antlr.Parser
	_conjunction IConjunctionContext
	terms        []IConjunctionContext
}

func NewEmptyParityContext() *ParityContext {
	var p = new(ParityContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_parity
	return p
}

func InitEmptyParityContext(p *ParityContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_parity
}

func (*ParityContext) IsParityContext() {}

func NewParityContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *ParityContext {
	var p = new(ParityContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_parity

	return p
}

func (s *ParityContext) GetParser() antlr.Parser { return s.parser }

func (s *ParityContext) Get_conjunction() IConjunctionContext { return s._conjunction }

func (s *ParityContext) Set_conjunction(v IConjunctionContext) { s._conjunction = v }

func (s *ParityContext) GetTerms() []IConjunctionContext { return s.terms }

func (s *ParityContext) SetTerms(v []IConjunctionContext) { s.terms = v }

func (s *ParityContext) AllConjunction() []IConjunctionContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IConjunctionContext); ok {
			len++
		}
	}

	tst := make([]IConjunctionContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IConjunctionContext); ok {
			tst[i] = t.(IConjunctionContext)
			i++
		}
	}

	return tst
}

func (s *ParityContext) Conjunction(i int) IConjunctionContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IConjunctionContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IConjunctionContext)
}

func (s *ParityContext) AllXOR() []antlr.TerminalNode {
	return s.GetTokens(ThrongParserXOR)
}

func (s *ParityContext) XOR(i int) antlr.TerminalNode {
	return s.GetToken(ThrongParserXOR, i)
}

func (s *ParityContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *ParityContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Parity() (localctx IParityContext) {
	localctx = NewParityContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 4, ThrongParserRULE_parity)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(79)

		var _x = p.Conjunction()

		localctx.(*ParityContext)._conjunction = _x
	}
	localctx.(*ParityContext).terms = append(localctx.(*ParityContext).terms, localctx.(*ParityContext)._conjunction)
	p.SetState(84)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	for _la == ThrongParserXOR {
		{
			p.SetState(80)
			p.Match(ThrongParserXOR)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(81)

			var _x = p.Conjunction()

			localctx.(*ParityContext)._conjunction = _x
		}
		localctx.(*ParityContext).terms = append(localctx.(*ParityContext).terms, localctx.(*ParityContext)._conjunction)

		p.SetState(86)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IConjunctionContext is an interface to support dynamic dispatch.
type IConjunctionContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Get_negation returns the _negation rule contexts.
	Get_negation() INegationContext

	// Set_negation sets the _negation rule contexts.
	Set_negation(INegationContext)

	// GetTerms returns the terms rule context list.
	GetTerms() []INegationContext

	// SetTerms sets the terms rule context list.
	SetTerms([]INegationContext)

	// Getter signatures
	AllNegation() []INegationContext
	Negation(i int) INegationContext
	AllAND() []antlr.TerminalNode
	AND(i int) antlr.TerminalNode

	// IsConjunctionContext differentiates from other interfaces.
	IsConjunctionContext()
}

type ConjunctionContext struct {
	antlr.BaseParserRuleContext
	parser    antlr.Parser
	_negation INegationContext
	terms     []INegationContext
}

func NewEmptyConjunctionContext() *ConjunctionContext {
	var p = new(ConjunctionContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_conjunction
	return p
}

func InitEmptyConjunctionContext(p *ConjunctionContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_conjunction
}

func (*ConjunctionContext) IsConjunctionContext() {}

func NewConjunctionContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *ConjunctionContext {
	var p = new(ConjunctionContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_conjunction

	return p
}

func (s *ConjunctionContext) GetParser() antlr.Parser { return s.parser }

func (s *ConjunctionContext) Get_negation() INegationContext { return s._negation }

func (s *ConjunctionContext) Set_negation(v INegationContext) { s._negation = v }

func (s *ConjunctionContext) GetTerms() []INegationContext { return s.terms }

func (s *ConjunctionContext) SetTerms(v []INegationContext) { s.terms = v }

func (s *ConjunctionContext) AllNegation() []INegationContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(INegationContext); ok {
			len++
		}
	}

	tst := make([]INegationContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(INegationContext); ok {
			tst[i] = t.(INegationContext)
			i++
		}
	}

	return tst
}

func (s *ConjunctionContext) Negation(i int) INegationContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INegationContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(INegationContext)
}

func (s *ConjunctionContext) AllAND() []antlr.TerminalNode {
	return s.GetTokens(ThrongParserAND)
}

func (s *ConjunctionContext) AND(i int) antlr.TerminalNode {
	return s.GetToken(ThrongParserAND, i)
}

func (s *ConjunctionContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *ConjunctionContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Conjunction() (localctx IConjunctionContext) {
	localctx = NewConjunctionContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 6, ThrongParserRULE_conjunction)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(87)

		var _x = p.Negation()

		localctx.(*ConjunctionContext)._negation = _x
	}
	localctx.(*ConjunctionContext).terms = append(localctx.(*ConjunctionContext).terms, localctx.(*ConjunctionContext)._negation)
	p.SetState(92)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	for _la == ThrongParserAND {
		{
			p.SetState(88)
			p.Match(ThrongParserAND)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(89)

			var _x = p.Negation()

			localctx.(*ConjunctionContext)._negation = _x
		}
		localctx.(*ConjunctionContext).terms = append(localctx.(*ConjunctionContext).terms, localctx.(*ConjunctionContext)._negation)

		p.SetState(94)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// INegationContext is an interface to support dynamic dispatch.
type INegationContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetBuilt returns the built attribute.
	GetBuilt() any

	// SetBuilt sets the built attribute.
	SetBuilt(any)

	// Getter signatures
	NOT() antlr.TerminalNode
	Negation() INegationContext
	Group() IGroupContext
	Threshold() IThresholdContext
	Condition() IConditionContext

	// IsNegationContext differentiates from other interfaces.
	IsNegationContext()
}

type NegationContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
	built  any
}

func NewEmptyNegationContext() *NegationContext {
	var p = new(NegationContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_negation
	return p
}

func InitEmptyNegationContext(p *NegationContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_negation
}

func (*NegationContext) IsNegationContext() {}

func NewNegationContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *NegationContext {
	var p = new(NegationContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_negation

	return p
}

func (s *NegationContext) GetParser() antlr.Parser { return s.parser }

func (s *NegationContext) GetBuilt() any { return s.built }

func (s *NegationContext) SetBuilt(v any) { s.built = v }

func (s *NegationContext) NOT() antlr.TerminalNode {
	return s.GetToken(ThrongParserNOT, 0)
}

func (s *NegationContext) Negation() INegationContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INegationContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INegationContext)
}

func (s *NegationContext) Group() IGroupContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IGroupContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IGroupContext)
}

func (s *NegationContext) Threshold() IThresholdContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IThresholdContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IThresholdContext)
}

func (s *NegationContext) Condition() IConditionContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IConditionContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IConditionContext)
}

func (s *NegationContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *NegationContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Negation() (localctx INegationContext) {
	localctx = NewNegationContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 8, ThrongParserRULE_negation)
	p.SetState(100)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetInterpreter().AdaptivePredict(p.BaseParser, p.GetTokenStream(), 3, p.GetParserRuleContext()) {
	case 1:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(95)
			p.Match(ThrongParserNOT)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(96)
			p.Negation()
		}

	case 2:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(97)
			p.Group()
		}

	case 3:
		p.EnterOuterAlt(localctx, 3)
		{
			p.SetState(98)
			p.Threshold()
		}

	case 4:
		p.EnterOuterAlt(localctx, 4)
		{
			p.SetState(99)
			p.Condition()
		}

	case antlr.ATNInvalidAltNumber:
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IGroupContext is an interface to support dynamic dispatch.
type IGroupContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	LPAREN() antlr.TerminalNode
	Disjunction() IDisjunctionContext
	RPAREN() antlr.TerminalNode

	// IsGroupContext differentiates from other interfaces.
	IsGroupContext()
}

type GroupContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyGroupContext() *GroupContext {
	var p = new(GroupContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_group
	return p
}

func InitEmptyGroupContext(p *GroupContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_group
}

func (*GroupContext) IsGroupContext() {}

func NewGroupContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *GroupContext {
	var p = new(GroupContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_group

	return p
}

func (s *GroupContext) GetParser() antlr.Parser { return s.parser }

func (s *GroupContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserLPAREN, 0)
}

func (s *GroupContext) Disjunction() IDisjunctionContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IDisjunctionContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IDisjunctionContext)
}

func (s *GroupContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserRPAREN, 0)
}

func (s *GroupContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *GroupContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Group() (localctx IGroupContext) {
	localctx = NewGroupContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 10, ThrongParserRULE_group)
	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(102)
		p.Match(ThrongParserLPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(103)
		p.Disjunction()
	}
	{
		p.SetState(104)
		p.Match(ThrongParserRPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IThresholdContext is an interface to support dynamic dispatch.
type IThresholdContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Get_vote returns the _vote rule contexts.
	Get_vote() IVoteContext

	// Set_vote sets the _vote rule contexts.
	Set_vote(IVoteContext)

	// GetTerms returns the terms rule context list.
	GetTerms() []IVoteContext

	// SetTerms sets the terms rule context list.
	SetTerms([]IVoteContext)

	// Getter signatures
	LPAREN() antlr.TerminalNode
	NUMBER() antlr.TerminalNode
	RPAREN() antlr.TerminalNode
	ATLEAST() antlr.TerminalNode
	EXACTLY() antlr.TerminalNode
	AllCOMMA() []antlr.TerminalNode
	COMMA(i int) antlr.TerminalNode
	AllVote() []IVoteContext
	Vote(i int) IVoteContext

	// IsThresholdContext differentiates from other interfaces.
	IsThresholdContext()
}

type ThresholdContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
	_vote  IVoteContext
	terms  []IVoteContext
}

func NewEmptyThresholdContext() *ThresholdContext {
	var p = new(ThresholdContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_threshold
	return p
}

func InitEmptyThresholdContext(p *ThresholdContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_threshold
}

func (*ThresholdContext) IsThresholdContext() {}

func NewThresholdContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *ThresholdContext {
	var p = new(ThresholdContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_threshold

	return p
}

func (s *ThresholdContext) GetParser() antlr.Parser { return s.parser }

func (s *ThresholdContext) Get_vote() IVoteContext { return s._vote }

func (s *ThresholdContext) Set_vote(v IVoteContext) { s._vote = v }

func (s *ThresholdContext) GetTerms() []IVoteContext { return s.terms }

func (s *ThresholdContext) SetTerms(v []IVoteContext) { s.terms = v }

func (s *ThresholdContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserLPAREN, 0)
}

func (s *ThresholdContext) NUMBER() antlr.TerminalNode {
	return s.GetToken(ThrongParserNUMBER, 0)
}

func (s *ThresholdContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserRPAREN, 0)
}

func (s *ThresholdContext) ATLEAST() antlr.TerminalNode {
	return s.GetToken(ThrongParserATLEAST, 0)
}

func (s *ThresholdContext) EXACTLY() antlr.TerminalNode {
	return s.GetToken(ThrongParserEXACTLY, 0)
}

func (s *ThresholdContext) AllCOMMA() []antlr.TerminalNode {
	return s.GetTokens(ThrongParserCOMMA)
}

func (s *ThresholdContext) COMMA(i int) antlr.TerminalNode {
	return s.GetToken(ThrongParserCOMMA, i)
}

func (s *ThresholdContext) AllVote() []IVoteContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IVoteContext); ok {
			len++
		}
	}

	tst := make([]IVoteContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IVoteContext); ok {
			tst[i] = t.(IVoteContext)
			i++
		}
	}

	return tst
}

func (s *ThresholdContext) Vote(i int) IVoteContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IVoteContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IVoteContext)
}

func (s *ThresholdContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *ThresholdContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Threshold() (localctx IThresholdContext) {
	localctx = NewThresholdContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 12, ThrongParserRULE_threshold)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(106)
		_la = p.GetTokenStream().LA(1)

		if !(_la == ThrongParserATLEAST || _la == ThrongParserEXACTLY) {
			p.GetErrorHandler().RecoverInline(p)
		} else {
			p.GetErrorHandler().ReportMatch(p)
			p.Consume()
		}
	}
	{
		p.SetState(107)
		p.Match(ThrongParserLPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(108)
		p.Match(ThrongParserNUMBER)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	p.SetState(111)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	for ok := true; ok; ok = _la == ThrongParserCOMMA {
		{
			p.SetState(109)
			p.Match(ThrongParserCOMMA)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(110)

			var _x = p.Vote()

			localctx.(*ThresholdContext)._vote = _x
		}
		localctx.(*ThresholdContext).terms = append(localctx.(*ThresholdContext).terms, localctx.(*ThresholdContext)._vote)

		p.SetState(113)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)
	}
	{
		p.SetState(115)
		p.Match(ThrongParserRPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IVoteContext is an interface to support dynamic dispatch.
type IVoteContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	TEXT() antlr.TerminalNode
	Disjunction() IDisjunctionContext

	// IsVoteContext differentiates from other interfaces.
	IsVoteContext()
}

type VoteContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyVoteContext() *VoteContext {
	var p = new(VoteContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_vote
	return p
}

func InitEmptyVoteContext(p *VoteContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_vote
}

func (*VoteContext) IsVoteContext() {}

func NewVoteContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *VoteContext {
	var p = new(VoteContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_vote

	return p
}

func (s *VoteContext) GetParser() antlr.Parser { return s.parser }

func (s *VoteContext) TEXT() antlr.TerminalNode {
	return s.GetToken(ThrongParserTEXT, 0)
}

func (s *VoteContext) Disjunction() IDisjunctionContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IDisjunctionContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IDisjunctionContext)
}

func (s *VoteContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *VoteContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Vote() (localctx IVoteContext) {
	localctx = NewVoteContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 14, ThrongParserRULE_vote)
	p.SetState(119)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ThrongParserTEXT:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(117)
			p.Match(ThrongParserTEXT)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ThrongParserNOT, ThrongParserLPAREN, ThrongParserAT, ThrongParserAGO, ThrongParserALL, ThrongParserANNIVERSARY, ThrongParserANY, ThrongParserATLEAST, ThrongParserBEFORE, ThrongParserBETWEEN, ThrongParserBUCKET, ThrongParserCOUNT, ThrongParserCURRENT_STREAK, ThrongParserDAY, ThrongParserDAYS, ThrongParserEXACTLY, ThrongParserFALSE, ThrongParserIN, ThrongParserIS, ThrongParserLAST, ThrongParserLIKE, ThrongParserNEAR, ThrongParserNEXT, ThrongParserNULL, ThrongParserON, ThrongParserSINCE, ThrongParserSTREAK, ThrongParserSUM, ThrongParserTODAY, ThrongParserTRUE, ThrongParserUNIT, ThrongParserUSERS, ThrongParserWEEKS, ThrongParserYESTERDAY, ThrongParserDISTANCE, ThrongParserPERIOD, ThrongParserNAME, ThrongParserQUOTED_NAME:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(118)
			p.Disjunction()
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IConditionContext is an interface to support dynamic dispatch.
type IConditionContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	Named() INamedContext
	Segment() ISegmentContext
	Tags() ITagsContext
	Users() IUsersContext
	Aggregate() IAggregateContext
	Bucket() IBucketContext
	Last() ILastContext
	Anniversary() IAnniversaryContext
	Near() INearContext

	// IsConditionContext differentiates from other interfaces.
	IsConditionContext()
}

type ConditionContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyConditionContext() *ConditionContext {
	var p = new(ConditionContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_condition
	return p
}

func InitEmptyConditionContext(p *ConditionContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_condition
}

func (*ConditionContext) IsConditionContext() {}

func NewConditionContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *ConditionContext {
	var p = new(ConditionContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_condition

	return p
}

func (s *ConditionContext) GetParser() antlr.Parser { return s.parser }

func (s *ConditionContext) Named() INamedContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INamedContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INamedContext)
}

func (s *ConditionContext) Segment() ISegmentContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ISegmentContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(ISegmentContext)
}

func (s *ConditionContext) Tags() ITagsContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ITagsContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(ITagsContext)
}

func (s *ConditionContext) Users() IUsersContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IUsersContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IUsersContext)
}

func (s *ConditionContext) Aggregate() IAggregateContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IAggregateContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IAggregateContext)
}

func (s *ConditionContext) Bucket() IBucketContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IBucketContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IBucketContext)
}

func (s *ConditionContext) Last() ILastContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ILastContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(ILastContext)
}

func (s *ConditionContext) Anniversary() IAnniversaryContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IAnniversaryContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IAnniversaryContext)
}

func (s *ConditionContext) Near() INearContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INearContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INearContext)
}

func (s *ConditionContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *ConditionContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Condition() (localctx IConditionContext) {
	localctx = NewConditionContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 16, ThrongParserRULE_condition)
	p.SetState(130)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetInterpreter().AdaptivePredict(p.BaseParser, p.GetTokenStream(), 6, p.GetParserRuleContext()) {
	case 1:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(121)
			p.Named()
		}

	case 2:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(122)
			p.Segment()
		}

	case 3:
		p.EnterOuterAlt(localctx, 3)
		{
			p.SetState(123)
			p.Tags()
		}

	case 4:
		p.EnterOuterAlt(localctx, 4)
		{
			p.SetState(124)
			p.Users()
		}

	case 5:
		p.EnterOuterAlt(localctx, 5)
		{
			p.SetState(125)
			p.Aggregate()
		}

	case 6:
		p.EnterOuterAlt(localctx, 6)
		{
			p.SetState(126)
			p.Bucket()
		}

	case 7:
		p.EnterOuterAlt(localctx, 7)
		{
			p.SetState(127)
			p.Last()
		}

	case 8:
		p.EnterOuterAlt(localctx, 8)
		{
			p.SetState(128)
			p.Anniversary()
		}

	case 9:
		p.EnterOuterAlt(localctx, 9)
		{
			p.SetState(129)
			p.Near()
		}

	case antlr.ATNInvalidAltNumber:
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// INamedContext is an interface to support dynamic dispatch.
type INamedContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	Name() INameContext
	Test() ITestContext

	// IsNamedContext differentiates from other interfaces.
	IsNamedContext()
}

type NamedContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyNamedContext() *NamedContext {
	var p = new(NamedContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_named
	return p
}

func InitEmptyNamedContext(p *NamedContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_named
}

func (*NamedContext) IsNamedContext() {}

func NewNamedContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *NamedContext {
	var p = new(NamedContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_named

	return p
}

func (s *NamedContext) GetParser() antlr.Parser { return s.parser }

func (s *NamedContext) Name() INameContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INameContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INameContext)
}

func (s *NamedContext) Test() ITestContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ITestContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(ITestContext)
}

func (s *NamedContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *NamedContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Named() (localctx INamedContext) {
	localctx = NewNamedContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 18, ThrongParserRULE_named)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(132)
		p.Name()
	}
	p.SetState(134)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	if (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&212067158000) != 0 {
		{
			p.SetState(133)
			p.Test()
		}

	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// ISegmentContext is an interface to support dynamic dispatch.
type ISegmentContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	AT() antlr.TerminalNode
	Name() INameContext

	// IsSegmentContext differentiates from other interfaces.
	IsSegmentContext()
}

type SegmentContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptySegmentContext() *SegmentContext {
	var p = new(SegmentContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_segment
	return p
}

func InitEmptySegmentContext(p *SegmentContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_segment
}

func (*SegmentContext) IsSegmentContext() {}

func NewSegmentContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *SegmentContext {
	var p = new(SegmentContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_segment

	return p
}

func (s *SegmentContext) GetParser() antlr.Parser { return s.parser }

func (s *SegmentContext) AT() antlr.TerminalNode {
	return s.GetToken(ThrongParserAT, 0)
}

func (s *SegmentContext) Name() INameContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INameContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INameContext)
}

func (s *SegmentContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *SegmentContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Segment() (localctx ISegmentContext) {
	localctx = NewSegmentContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 20, ThrongParserRULE_segment)
	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(136)
		p.Match(ThrongParserAT)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(137)
		p.Name()
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// ITagsContext is an interface to support dynamic dispatch.
type ITagsContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	ALL() antlr.TerminalNode
	LPAREN() antlr.TerminalNode
	RPAREN() antlr.TerminalNode
	TEXT() antlr.TerminalNode
	ANY() antlr.TerminalNode

	// IsTagsContext differentiates from other interfaces.
	IsTagsContext()
}

type TagsContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyTagsContext() *TagsContext {
	var p = new(TagsContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_tags
	return p
}

func InitEmptyTagsContext(p *TagsContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_tags
}

func (*TagsContext) IsTagsContext() {}

func NewTagsContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *TagsContext {
	var p = new(TagsContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_tags

	return p
}

func (s *TagsContext) GetParser() antlr.Parser { return s.parser }

func (s *TagsContext) ALL() antlr.TerminalNode {
	return s.GetToken(ThrongParserALL, 0)
}

func (s *TagsContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserLPAREN, 0)
}

func (s *TagsContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserRPAREN, 0)
}

func (s *TagsContext) TEXT() antlr.TerminalNode {
	return s.GetToken(ThrongParserTEXT, 0)
}

func (s *TagsContext) ANY() antlr.TerminalNode {
	return s.GetToken(ThrongParserANY, 0)
}

func (s *TagsContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *TagsContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Tags() (localctx ITagsContext) {
	localctx = NewTagsContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 22, ThrongParserRULE_tags)
	var _la int

	p.SetState(149)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ThrongParserALL:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(139)
			p.Match(ThrongParserALL)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(140)
			p.Match(ThrongParserLPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		p.SetState(142)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if _la == ThrongParserTEXT {
			{
				p.SetState(141)
				p.Match(ThrongParserTEXT)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}

		}
		{
			p.SetState(144)
			p.Match(ThrongParserRPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ThrongParserANY:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(145)
			p.Match(ThrongParserANY)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(146)
			p.Match(ThrongParserLPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(147)
			p.Match(ThrongParserTEXT)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(148)
			p.Match(ThrongParserRPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IUsersContext is an interface to support dynamic dispatch.
type IUsersContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Get_NUMBER returns the _NUMBER token.
	Get_NUMBER() antlr.Token

	// Get_TEXT returns the _TEXT token.
	Get_TEXT() antlr.Token

	// Get_tset268 returns the _tset268 token.
	Get_tset268() antlr.Token

	// Get_tset281 returns the _tset281 token.
	Get_tset281() antlr.Token

	// Set_NUMBER sets the _NUMBER token.
	Set_NUMBER(antlr.Token)

	// Set_TEXT sets the _TEXT token.
	Set_TEXT(antlr.Token)

	// Set_tset268 sets the _tset268 token.
	Set_tset268(antlr.Token)

	// Set_tset281 sets the _tset281 token.
	Set_tset281(antlr.Token)

	// GetIds returns the ids token list.
	GetIds() []antlr.Token

	// SetIds sets the ids token list.
	SetIds([]antlr.Token)

	// Getter signatures
	USERS() antlr.TerminalNode
	LPAREN() antlr.TerminalNode
	RPAREN() antlr.TerminalNode
	AllNUMBER() []antlr.TerminalNode
	NUMBER(i int) antlr.TerminalNode
	AllTEXT() []antlr.TerminalNode
	TEXT(i int) antlr.TerminalNode
	AllCOMMA() []antlr.TerminalNode
	COMMA(i int) antlr.TerminalNode

	// IsUsersContext differentiates from other interfaces.
	IsUsersContext()
}

type UsersContext struct {
	antlr.BaseParserRuleContext
	parser   antlr.Parser
	_NUMBER  antlr.Token
	ids      []antlr.Token
	_TEXT    antlr.Token
	_tset268 antlr.Token
	_tset281 antlr.Token
}

func NewEmptyUsersContext() *UsersContext {
	var p = new(UsersContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_users
	return p
}

func InitEmptyUsersContext(p *UsersContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_users
}

func (*UsersContext) IsUsersContext() {}

func NewUsersContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *UsersContext {
	var p = new(UsersContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_users

	return p
}

func (s *UsersContext) GetParser() antlr.Parser { return s.parser }

func (s *UsersContext) Get_NUMBER() antlr.Token { return s._NUMBER }

func (s *UsersContext) Get_TEXT() antlr.Token { return s._TEXT }

func (s *UsersContext) Get_tset268() antlr.Token { return s._tset268 }

func (s *UsersContext) Get_tset281() antlr.Token { return s._tset281 }

func (s *UsersContext) Set_NUMBER(v antlr.Token) { s._NUMBER = v }

func (s *UsersContext) Set_TEXT(v antlr.Token) { s._TEXT = v }

func (s *UsersContext) Set_tset268(v antlr.Token) { s._tset268 = v }

func (s *UsersContext) Set_tset281(v antlr.Token) { s._tset281 = v }

func (s *UsersContext) GetIds() []antlr.Token { return s.ids }

func (s *UsersContext) SetIds(v []antlr.Token) { s.ids = v }

func (s *UsersContext) USERS() antlr.TerminalNode {
	return s.GetToken(ThrongParserUSERS, 0)
}

func (s *UsersContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserLPAREN, 0)
}

func (s *UsersContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserRPAREN, 0)
}

func (s *UsersContext) AllNUMBER() []antlr.TerminalNode {
	return s.GetTokens(ThrongParserNUMBER)
}

func (s *UsersContext) NUMBER(i int) antlr.TerminalNode {
	return s.GetToken(ThrongParserNUMBER, i)
}

func (s *UsersContext) AllTEXT() []antlr.TerminalNode {
	return s.GetTokens(ThrongParserTEXT)
}

func (s *UsersContext) TEXT(i int) antlr.TerminalNode {
	return s.GetToken(ThrongParserTEXT, i)
}

func (s *UsersContext) AllCOMMA() []antlr.TerminalNode {
	return s.GetTokens(ThrongParserCOMMA)
}

func (s *UsersContext) COMMA(i int) antlr.TerminalNode {
	return s.GetToken(ThrongParserCOMMA, i)
}

func (s *UsersContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *UsersContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Users() (localctx IUsersContext) {
	localctx = NewUsersContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 24, ThrongParserRULE_users)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(151)
		p.Match(ThrongParserUSERS)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(152)
		p.Match(ThrongParserLPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(153)

		var _lt = p.GetTokenStream().LT(1)

		localctx.(*UsersContext)._tset268 = _lt

		_la = p.GetTokenStream().LA(1)

		if !(_la == ThrongParserNUMBER || _la == ThrongParserTEXT) {
			var _ri = p.GetErrorHandler().RecoverInline(p)

			localctx.(*UsersContext)._tset268 = _ri
		} else {
			p.GetErrorHandler().ReportMatch(p)
			p.Consume()
		}
	}
	localctx.(*UsersContext).ids = append(localctx.(*UsersContext).ids, localctx.(*UsersContext)._tset268)
	p.SetState(158)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	for _la == ThrongParserCOMMA {
		{
			p.SetState(154)
			p.Match(ThrongParserCOMMA)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(155)

			var _lt = p.GetTokenStream().LT(1)

			localctx.(*UsersContext)._tset281 = _lt

			_la = p.GetTokenStream().LA(1)

			if !(_la == ThrongParserNUMBER || _la == ThrongParserTEXT) {
				var _ri = p.GetErrorHandler().RecoverInline(p)

				localctx.(*UsersContext)._tset281 = _ri
			} else {
				p.GetErrorHandler().ReportMatch(p)
				p.Consume()
			}
		}
		localctx.(*UsersContext).ids = append(localctx.(*UsersContext).ids, localctx.(*UsersContext)._tset281)

		p.SetState(160)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)
	}
	{
		p.SetState(161)
		p.Match(ThrongParserRPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IAggregateContext is an interface to support dynamic dispatch.
type IAggregateContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	RPAREN() antlr.TerminalNode
	Comparison() IComparisonContext
	LPAREN() antlr.TerminalNode
	Name() INameContext
	CURRENT_STREAK() antlr.TerminalNode
	COUNT() antlr.TerminalNode
	DAYS() antlr.TerminalNode
	SUM() antlr.TerminalNode
	STREAK() antlr.TerminalNode
	Window() IWindowContext

	// IsAggregateContext differentiates from other interfaces.
	IsAggregateContext()
}

type AggregateContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyAggregateContext() *AggregateContext {
	var p = new(AggregateContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_aggregate
	return p
}

func InitEmptyAggregateContext(p *AggregateContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_aggregate
}

func (*AggregateContext) IsAggregateContext() {}

func NewAggregateContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *AggregateContext {
	var p = new(AggregateContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_aggregate

	return p
}

func (s *AggregateContext) GetParser() antlr.Parser { return s.parser }

func (s *AggregateContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserRPAREN, 0)
}

func (s *AggregateContext) Comparison() IComparisonContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IComparisonContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IComparisonContext)
}

func (s *AggregateContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserLPAREN, 0)
}

func (s *AggregateContext) Name() INameContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INameContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INameContext)
}

func (s *AggregateContext) CURRENT_STREAK() antlr.TerminalNode {
	return s.GetToken(ThrongParserCURRENT_STREAK, 0)
}

func (s *AggregateContext) COUNT() antlr.TerminalNode {
	return s.GetToken(ThrongParserCOUNT, 0)
}

func (s *AggregateContext) DAYS() antlr.TerminalNode {
	return s.GetToken(ThrongParserDAYS, 0)
}

func (s *AggregateContext) SUM() antlr.TerminalNode {
	return s.GetToken(ThrongParserSUM, 0)
}

func (s *AggregateContext) STREAK() antlr.TerminalNode {
	return s.GetToken(ThrongParserSTREAK, 0)
}

func (s *AggregateContext) Window() IWindowContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IWindowContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IWindowContext)
}

func (s *AggregateContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *AggregateContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Aggregate() (localctx IAggregateContext) {
	localctx = NewAggregateContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 26, ThrongParserRULE_aggregate)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	p.SetState(172)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ThrongParserCOUNT, ThrongParserDAYS, ThrongParserSTREAK, ThrongParserSUM:
		{
			p.SetState(163)
			_la = p.GetTokenStream().LA(1)

			if !((int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&824709218304) != 0) {
				p.GetErrorHandler().RecoverInline(p)
			} else {
				p.GetErrorHandler().ReportMatch(p)
				p.Consume()
			}
		}
		{
			p.SetState(164)
			p.Match(ThrongParserLPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(165)
			p.Name()
		}
		p.SetState(167)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if (int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&206698446848) != 0 {
			{
				p.SetState(166)
				p.Window()
			}

		}

	case ThrongParserCURRENT_STREAK:
		{
			p.SetState(169)
			p.Match(ThrongParserCURRENT_STREAK)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(170)
			p.Match(ThrongParserLPAREN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(171)
			p.Name()
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}
	{
		p.SetState(174)
		p.Match(ThrongParserRPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(175)
		p.Comparison()
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IBucketContext is an interface to support dynamic dispatch.
type IBucketContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	BUCKET() antlr.TerminalNode
	LPAREN() antlr.TerminalNode
	TEXT() antlr.TerminalNode
	RPAREN() antlr.TerminalNode
	Comparison() IComparisonContext

	// IsBucketContext differentiates from other interfaces.
	IsBucketContext()
}

type BucketContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyBucketContext() *BucketContext {
	var p = new(BucketContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_bucket
	return p
}

func InitEmptyBucketContext(p *BucketContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_bucket
}

func (*BucketContext) IsBucketContext() {}

func NewBucketContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *BucketContext {
	var p = new(BucketContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_bucket

	return p
}

func (s *BucketContext) GetParser() antlr.Parser { return s.parser }

func (s *BucketContext) BUCKET() antlr.TerminalNode {
	return s.GetToken(ThrongParserBUCKET, 0)
}

func (s *BucketContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserLPAREN, 0)
}

func (s *BucketContext) TEXT() antlr.TerminalNode {
	return s.GetToken(ThrongParserTEXT, 0)
}

func (s *BucketContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserRPAREN, 0)
}

func (s *BucketContext) Comparison() IComparisonContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IComparisonContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IComparisonContext)
}

func (s *BucketContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *BucketContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Bucket() (localctx IBucketContext) {
	localctx = NewBucketContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 28, ThrongParserRULE_bucket)
	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(177)
		p.Match(ThrongParserBUCKET)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(178)
		p.Match(ThrongParserLPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(179)
		p.Match(ThrongParserTEXT)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(180)
		p.Match(ThrongParserRPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(181)
		p.Comparison()
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// ILastContext is an interface to support dynamic dispatch.
type ILastContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	AllLatest() []ILatestContext
	Latest(i int) ILatestContext
	Operator() IOperatorContext
	Date() IDateContext

	// IsLastContext differentiates from other interfaces.
	IsLastContext()
}

type LastContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyLastContext() *LastContext {
	var p = new(LastContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_last
	return p
}

func InitEmptyLastContext(p *LastContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_last
}

func (*LastContext) IsLastContext() {}

func NewLastContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *LastContext {
	var p = new(LastContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_last

	return p
}

func (s *LastContext) GetParser() antlr.Parser { return s.parser }

func (s *LastContext) AllLatest() []ILatestContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(ILatestContext); ok {
			len++
		}
	}

	tst := make([]ILatestContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(ILatestContext); ok {
			tst[i] = t.(ILatestContext)
			i++
		}
	}

	return tst
}

func (s *LastContext) Latest(i int) ILatestContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ILatestContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(ILatestContext)
}

func (s *LastContext) Operator() IOperatorContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IOperatorContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IOperatorContext)
}

func (s *LastContext) Date() IDateContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IDateContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IDateContext)
}

func (s *LastContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *LastContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Last() (localctx ILastContext) {
	localctx = NewLastContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 30, ThrongParserRULE_last)
	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(183)
		p.Latest()
	}
	{
		p.SetState(184)
		p.Operator()
	}
	p.SetState(187)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ThrongParserLAST:
		{
			p.SetState(185)
			p.Latest()
		}

	case ThrongParserTODAY, ThrongParserYESTERDAY, ThrongParserDATE, ThrongParserNUMBER, ThrongParserPERIOD, ThrongParserTEXT:
		{
			p.SetState(186)
			p.Date()
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// ILatestContext is an interface to support dynamic dispatch.
type ILatestContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	LAST() antlr.TerminalNode
	LPAREN() antlr.TerminalNode
	Name() INameContext
	RPAREN() antlr.TerminalNode

	// IsLatestContext differentiates from other interfaces.
	IsLatestContext()
}

type LatestContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyLatestContext() *LatestContext {
	var p = new(LatestContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_latest
	return p
}

func InitEmptyLatestContext(p *LatestContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_latest
}

func (*LatestContext) IsLatestContext() {}

func NewLatestContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *LatestContext {
	var p = new(LatestContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_latest

	return p
}

func (s *LatestContext) GetParser() antlr.Parser { return s.parser }

func (s *LatestContext) LAST() antlr.TerminalNode {
	return s.GetToken(ThrongParserLAST, 0)
}

func (s *LatestContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserLPAREN, 0)
}

func (s *LatestContext) Name() INameContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INameContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INameContext)
}

func (s *LatestContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserRPAREN, 0)
}

func (s *LatestContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *LatestContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Latest() (localctx ILatestContext) {
	localctx = NewLatestContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 32, ThrongParserRULE_latest)
	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(189)
		p.Match(ThrongParserLAST)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(190)
		p.Match(ThrongParserLPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(191)
		p.Name()
	}
	{
		p.SetState(192)
		p.Match(ThrongParserRPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IAnniversaryContext is an interface to support dynamic dispatch.
type IAnniversaryContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	ANNIVERSARY() antlr.TerminalNode
	LPAREN() antlr.TerminalNode
	Name() INameContext
	RPAREN() antlr.TerminalNode
	Window() IWindowContext
	NOT() antlr.TerminalNode

	// IsAnniversaryContext differentiates from other interfaces.
	IsAnniversaryContext()
}

type AnniversaryContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyAnniversaryContext() *AnniversaryContext {
	var p = new(AnniversaryContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_anniversary
	return p
}

func InitEmptyAnniversaryContext(p *AnniversaryContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_anniversary
}

func (*AnniversaryContext) IsAnniversaryContext() {}

func NewAnniversaryContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *AnniversaryContext {
	var p = new(AnniversaryContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_anniversary

	return p
}

func (s *AnniversaryContext) GetParser() antlr.Parser { return s.parser }

func (s *AnniversaryContext) ANNIVERSARY() antlr.TerminalNode {
	return s.GetToken(ThrongParserANNIVERSARY, 0)
}

func (s *AnniversaryContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserLPAREN, 0)
}

func (s *AnniversaryContext) Name() INameContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INameContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INameContext)
}

func (s *AnniversaryContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserRPAREN, 0)
}

func (s *AnniversaryContext) Window() IWindowContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IWindowContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IWindowContext)
}

func (s *AnniversaryContext) NOT() antlr.TerminalNode {
	return s.GetToken(ThrongParserNOT, 0)
}

func (s *AnniversaryContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *AnniversaryContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Anniversary() (localctx IAnniversaryContext) {
	localctx = NewAnniversaryContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 34, ThrongParserRULE_anniversary)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(194)
		p.Match(ThrongParserANNIVERSARY)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(195)
		p.Match(ThrongParserLPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(196)
		p.Name()
	}
	{
		p.SetState(197)
		p.Match(ThrongParserRPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	p.SetState(199)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	if _la == ThrongParserNOT {
		{
			p.SetState(198)
			p.Match(ThrongParserNOT)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	}
	{
		p.SetState(201)
		p.Window()
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// INearContext is an interface to support dynamic dispatch.
type INearContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetLat returns the lat token.
	GetLat() antlr.Token

	// GetLon returns the lon token.
	GetLon() antlr.Token

	// SetLat sets the lat token.
	SetLat(antlr.Token)

	// SetLon sets the lon token.
	SetLon(antlr.Token)

	// Getter signatures
	NEAR() antlr.TerminalNode
	LPAREN() antlr.TerminalNode
	Name() INameContext
	AllCOMMA() []antlr.TerminalNode
	COMMA(i int) antlr.TerminalNode
	Distance() IDistanceContext
	RPAREN() antlr.TerminalNode
	AllNUMBER() []antlr.TerminalNode
	NUMBER(i int) antlr.TerminalNode

	// IsNearContext differentiates from other interfaces.
	IsNearContext()
}

type NearContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
	lat    antlr.Token
	lon    antlr.Token
}

func NewEmptyNearContext() *NearContext {
	var p = new(NearContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_near
	return p
}

func InitEmptyNearContext(p *NearContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_near
}

func (*NearContext) IsNearContext() {}

func NewNearContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *NearContext {
	var p = new(NearContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_near

	return p
}

func (s *NearContext) GetParser() antlr.Parser { return s.parser }

func (s *NearContext) GetLat() antlr.Token { return s.lat }

func (s *NearContext) GetLon() antlr.Token { return s.lon }

func (s *NearContext) SetLat(v antlr.Token) { s.lat = v }

func (s *NearContext) SetLon(v antlr.Token) { s.lon = v }

func (s *NearContext) NEAR() antlr.TerminalNode {
	return s.GetToken(ThrongParserNEAR, 0)
}

func (s *NearContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserLPAREN, 0)
}

func (s *NearContext) Name() INameContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(INameContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(INameContext)
}

func (s *NearContext) AllCOMMA() []antlr.TerminalNode {
	return s.GetTokens(ThrongParserCOMMA)
}

func (s *NearContext) COMMA(i int) antlr.TerminalNode {
	return s.GetToken(ThrongParserCOMMA, i)
}

func (s *NearContext) Distance() IDistanceContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IDistanceContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IDistanceContext)
}

func (s *NearContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserRPAREN, 0)
}

func (s *NearContext) AllNUMBER() []antlr.TerminalNode {
	return s.GetTokens(ThrongParserNUMBER)
}

func (s *NearContext) NUMBER(i int) antlr.TerminalNode {
	return s.GetToken(ThrongParserNUMBER, i)
}

func (s *NearContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *NearContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Near() (localctx INearContext) {
	localctx = NewNearContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 36, ThrongParserRULE_near)
	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(203)
		p.Match(ThrongParserNEAR)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(204)
		p.Match(ThrongParserLPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(205)
		p.Name()
	}
	{
		p.SetState(206)
		p.Match(ThrongParserCOMMA)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(207)

		var _m = p.Match(ThrongParserNUMBER)

		localctx.(*NearContext).lat = _m
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(208)
		p.Match(ThrongParserCOMMA)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(209)

		var _m = p.Match(ThrongParserNUMBER)

		localctx.(*NearContext).lon = _m
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(210)
		p.Match(ThrongParserCOMMA)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(211)
		p.Distance()
	}
	{
		p.SetState(212)
		p.Match(ThrongParserRPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IDistanceContext is an interface to support dynamic dispatch.
type IDistanceContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	NUMBER() antlr.TerminalNode
	UNIT() antlr.TerminalNode
	DISTANCE() antlr.TerminalNode

	// IsDistanceContext differentiates from other interfaces.
	IsDistanceContext()
}

type DistanceContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyDistanceContext() *DistanceContext {
	var p = new(DistanceContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_distance
	return p
}

func InitEmptyDistanceContext(p *DistanceContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_distance
}

func (*DistanceContext) IsDistanceContext() {}

func NewDistanceContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *DistanceContext {
	var p = new(DistanceContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_distance

	return p
}

func (s *DistanceContext) GetParser() antlr.Parser { return s.parser }

func (s *DistanceContext) NUMBER() antlr.TerminalNode {
	return s.GetToken(ThrongParserNUMBER, 0)
}

func (s *DistanceContext) UNIT() antlr.TerminalNode {
	return s.GetToken(ThrongParserUNIT, 0)
}

func (s *DistanceContext) DISTANCE() antlr.TerminalNode {
	return s.GetToken(ThrongParserDISTANCE, 0)
}

func (s *DistanceContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *DistanceContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Distance() (localctx IDistanceContext) {
	localctx = NewDistanceContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 38, ThrongParserRULE_distance)
	p.SetState(217)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ThrongParserNUMBER:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(214)
			p.Match(ThrongParserNUMBER)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(215)
			p.Match(ThrongParserUNIT)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ThrongParserDISTANCE:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(216)
			p.Match(ThrongParserDISTANCE)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// ITestContext is an interface to support dynamic dispatch.
type ITestContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	Operator() IOperatorContext
	Value() IValueContext
	Between() IBetweenContext
	List() IListContext
	Like() ILikeContext
	OpenWindow() IOpenWindowContext
	NOT() antlr.TerminalNode
	IsNull() IIsNullContext

	// IsTestContext differentiates from other interfaces.
	IsTestContext()
}

type TestContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyTestContext() *TestContext {
	var p = new(TestContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_test
	return p
}

func InitEmptyTestContext(p *TestContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_test
}

func (*TestContext) IsTestContext() {}

func NewTestContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *TestContext {
	var p = new(TestContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_test

	return p
}

func (s *TestContext) GetParser() antlr.Parser { return s.parser }

func (s *TestContext) Operator() IOperatorContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IOperatorContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IOperatorContext)
}

func (s *TestContext) Value() IValueContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IValueContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IValueContext)
}

func (s *TestContext) Between() IBetweenContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IBetweenContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IBetweenContext)
}

func (s *TestContext) List() IListContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IListContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IListContext)
}

func (s *TestContext) Like() ILikeContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(ILikeContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(ILikeContext)
}

func (s *TestContext) OpenWindow() IOpenWindowContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IOpenWindowContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IOpenWindowContext)
}

func (s *TestContext) NOT() antlr.TerminalNode {
	return s.GetToken(ThrongParserNOT, 0)
}

func (s *TestContext) IsNull() IIsNullContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IIsNullContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IIsNullContext)
}

func (s *TestContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *TestContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Test() (localctx ITestContext) {
	localctx = NewTestContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 40, ThrongParserRULE_test)
	var _la int

	p.SetState(232)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ThrongParserEQ, ThrongParserNE, ThrongParserLT, ThrongParserLE, ThrongParserGT, ThrongParserGE:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(219)
			p.Operator()
		}
		{
			p.SetState(220)
			p.Value()
		}

	case ThrongParserNOT, ThrongParserBEFORE, ThrongParserBETWEEN, ThrongParserIN, ThrongParserLIKE, ThrongParserON, ThrongParserSINCE:
		p.EnterOuterAlt(localctx, 2)
		p.SetState(223)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if _la == ThrongParserNOT {
			{
				p.SetState(222)
				p.Match(ThrongParserNOT)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}

		}
		p.SetState(229)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}

		switch p.GetInterpreter().AdaptivePredict(p.BaseParser, p.GetTokenStream(), 17, p.GetParserRuleContext()) {
		case 1:
			{
				p.SetState(225)
				p.Between()
			}

		case 2:
			{
				p.SetState(226)
				p.List()
			}

		case 3:
			{
				p.SetState(227)
				p.Like()
			}

		case 4:
			{
				p.SetState(228)
				p.OpenWindow()
			}

		case antlr.ATNInvalidAltNumber:
			goto errorExit
		}

	case ThrongParserIS:
		p.EnterOuterAlt(localctx, 3)
		{
			p.SetState(231)
			p.IsNull()
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IComparisonContext is an interface to support dynamic dispatch.
type IComparisonContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	Operator() IOperatorContext
	Value() IValueContext
	Between() IBetweenContext
	List() IListContext
	NOT() antlr.TerminalNode

	// IsComparisonContext differentiates from other interfaces.
	IsComparisonContext()
}

type ComparisonContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyComparisonContext() *ComparisonContext {
	var p = new(ComparisonContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_comparison
	return p
}

func InitEmptyComparisonContext(p *ComparisonContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_comparison
}

func (*ComparisonContext) IsComparisonContext() {}

func NewComparisonContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *ComparisonContext {
	var p = new(ComparisonContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_comparison

	return p
}

func (s *ComparisonContext) GetParser() antlr.Parser { return s.parser }

func (s *ComparisonContext) Operator() IOperatorContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IOperatorContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IOperatorContext)
}

func (s *ComparisonContext) Value() IValueContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IValueContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IValueContext)
}

func (s *ComparisonContext) Between() IBetweenContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IBetweenContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IBetweenContext)
}

func (s *ComparisonContext) List() IListContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IListContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IListContext)
}

func (s *ComparisonContext) NOT() antlr.TerminalNode {
	return s.GetToken(ThrongParserNOT, 0)
}

func (s *ComparisonContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *ComparisonContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Comparison() (localctx IComparisonContext) {
	localctx = NewComparisonContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 42, ThrongParserRULE_comparison)
	var _la int

	p.SetState(244)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ThrongParserEQ, ThrongParserNE, ThrongParserLT, ThrongParserLE, ThrongParserGT, ThrongParserGE:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(234)
			p.Operator()
		}
		{
			p.SetState(235)
			p.Value()
		}

	case ThrongParserNOT, ThrongParserBETWEEN, ThrongParserIN:
		p.EnterOuterAlt(localctx, 2)
		p.SetState(238)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)

		if _la == ThrongParserNOT {
			{
				p.SetState(237)
				p.Match(ThrongParserNOT)
				if p.HasError() {
					// Recognition error - abort rule
					goto errorExit
				}
			}

		}
		p.SetState(242)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}

		switch p.GetTokenStream().LA(1) {
		case ThrongParserBETWEEN:
			{
				p.SetState(240)
				p.Between()
			}

		case ThrongParserIN:
			{
				p.SetState(241)
				p.List()
			}

		default:
			p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
			goto errorExit
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IOperatorContext is an interface to support dynamic dispatch.
type IOperatorContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	EQ() antlr.TerminalNode
	NE() antlr.TerminalNode
	LT() antlr.TerminalNode
	LE() antlr.TerminalNode
	GT() antlr.TerminalNode
	GE() antlr.TerminalNode

	// IsOperatorContext differentiates from other interfaces.
	IsOperatorContext()
}

type OperatorContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyOperatorContext() *OperatorContext {
	var p = new(OperatorContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_operator
	return p
}

func InitEmptyOperatorContext(p *OperatorContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_operator
}

func (*OperatorContext) IsOperatorContext() {}

func NewOperatorContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *OperatorContext {
	var p = new(OperatorContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_operator

	return p
}

func (s *OperatorContext) GetParser() antlr.Parser { return s.parser }

func (s *OperatorContext) EQ() antlr.TerminalNode {
	return s.GetToken(ThrongParserEQ, 0)
}

func (s *OperatorContext) NE() antlr.TerminalNode {
	return s.GetToken(ThrongParserNE, 0)
}

func (s *OperatorContext) LT() antlr.TerminalNode {
	return s.GetToken(ThrongParserLT, 0)
}

func (s *OperatorContext) LE() antlr.TerminalNode {
	return s.GetToken(ThrongParserLE, 0)
}

func (s *OperatorContext) GT() antlr.TerminalNode {
	return s.GetToken(ThrongParserGT, 0)
}

func (s *OperatorContext) GE() antlr.TerminalNode {
	return s.GetToken(ThrongParserGE, 0)
}

func (s *OperatorContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *OperatorContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Operator() (localctx IOperatorContext) {
	localctx = NewOperatorContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 44, ThrongParserRULE_operator)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(246)
		_la = p.GetTokenStream().LA(1)

		if !((int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&2016) != 0) {
			p.GetErrorHandler().RecoverInline(p)
		} else {
			p.GetErrorHandler().ReportMatch(p)
			p.Consume()
		}
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IBetweenContext is an interface to support dynamic dispatch.
type IBetweenContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetLow returns the low rule contexts.
	GetLow() IValueContext

	// GetHigh returns the high rule contexts.
	GetHigh() IValueContext

	// SetLow sets the low rule contexts.
	SetLow(IValueContext)

	// SetHigh sets the high rule contexts.
	SetHigh(IValueContext)

	// Getter signatures
	BETWEEN() antlr.TerminalNode
	AND() antlr.TerminalNode
	AllValue() []IValueContext
	Value(i int) IValueContext

	// IsBetweenContext differentiates from other interfaces.
	IsBetweenContext()
}

type BetweenContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
	low    IValueContext
	high   IValueContext
}

func NewEmptyBetweenContext() *BetweenContext {
	var p = new(BetweenContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_between
	return p
}

func InitEmptyBetweenContext(p *BetweenContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_between
}

func (*BetweenContext) IsBetweenContext() {}

func NewBetweenContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *BetweenContext {
	var p = new(BetweenContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_between

	return p
}

func (s *BetweenContext) GetParser() antlr.Parser { return s.parser }

func (s *BetweenContext) GetLow() IValueContext { return s.low }

func (s *BetweenContext) GetHigh() IValueContext { return s.high }

func (s *BetweenContext) SetLow(v IValueContext) { s.low = v }

func (s *BetweenContext) SetHigh(v IValueContext) { s.high = v }

func (s *BetweenContext) BETWEEN() antlr.TerminalNode {
	return s.GetToken(ThrongParserBETWEEN, 0)
}

func (s *BetweenContext) AND() antlr.TerminalNode {
	return s.GetToken(ThrongParserAND, 0)
}

func (s *BetweenContext) AllValue() []IValueContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IValueContext); ok {
			len++
		}
	}

	tst := make([]IValueContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IValueContext); ok {
			tst[i] = t.(IValueContext)
			i++
		}
	}

	return tst
}

func (s *BetweenContext) Value(i int) IValueContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IValueContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IValueContext)
}

func (s *BetweenContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *BetweenContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Between() (localctx IBetweenContext) {
	localctx = NewBetweenContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 46, ThrongParserRULE_between)
	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(248)
		p.Match(ThrongParserBETWEEN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(249)

		var _x = p.Value()

		localctx.(*BetweenContext).low = _x
	}
	{
		p.SetState(250)
		p.Match(ThrongParserAND)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(251)

		var _x = p.Value()

		localctx.(*BetweenContext).high = _x
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IListContext is an interface to support dynamic dispatch.
type IListContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Get_value returns the _value rule contexts.
	Get_value() IValueContext

	// Set_value sets the _value rule contexts.
	Set_value(IValueContext)

	// GetValues returns the values rule context list.
	GetValues() []IValueContext

	// SetValues sets the values rule context list.
	SetValues([]IValueContext)

	// Getter signatures
	IN() antlr.TerminalNode
	LPAREN() antlr.TerminalNode
	RPAREN() antlr.TerminalNode
	AllValue() []IValueContext
	Value(i int) IValueContext
	AllCOMMA() []antlr.TerminalNode
	COMMA(i int) antlr.TerminalNode

	// IsListContext differentiates from other interfaces.
	IsListContext()
}

type ListContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
	_value IValueContext
	values []IValueContext
}

func NewEmptyListContext() *ListContext {
	var p = new(ListContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_list
	return p
}

func InitEmptyListContext(p *ListContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_list
}

func (*ListContext) IsListContext() {}

func NewListContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *ListContext {
	var p = new(ListContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_list

	return p
}

func (s *ListContext) GetParser() antlr.Parser { return s.parser }

func (s *ListContext) Get_value() IValueContext { return s._value }

func (s *ListContext) Set_value(v IValueContext) { s._value = v }

func (s *ListContext) GetValues() []IValueContext { return s.values }

func (s *ListContext) SetValues(v []IValueContext) { s.values = v }

func (s *ListContext) IN() antlr.TerminalNode {
	return s.GetToken(ThrongParserIN, 0)
}

func (s *ListContext) LPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserLPAREN, 0)
}

func (s *ListContext) RPAREN() antlr.TerminalNode {
	return s.GetToken(ThrongParserRPAREN, 0)
}

func (s *ListContext) AllValue() []IValueContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IValueContext); ok {
			len++
		}
	}

	tst := make([]IValueContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IValueContext); ok {
			tst[i] = t.(IValueContext)
			i++
		}
	}

	return tst
}

func (s *ListContext) Value(i int) IValueContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IValueContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IValueContext)
}

func (s *ListContext) AllCOMMA() []antlr.TerminalNode {
	return s.GetTokens(ThrongParserCOMMA)
}

func (s *ListContext) COMMA(i int) antlr.TerminalNode {
	return s.GetToken(ThrongParserCOMMA, i)
}

func (s *ListContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *ListContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) List() (localctx IListContext) {
	localctx = NewListContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 48, ThrongParserRULE_list)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(253)
		p.Match(ThrongParserIN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(254)
		p.Match(ThrongParserLPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(255)

		var _x = p.Value()

		localctx.(*ListContext)._value = _x
	}
	localctx.(*ListContext).values = append(localctx.(*ListContext).values, localctx.(*ListContext)._value)
	p.SetState(260)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	for _la == ThrongParserCOMMA {
		{
			p.SetState(256)
			p.Match(ThrongParserCOMMA)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(257)

			var _x = p.Value()

			localctx.(*ListContext)._value = _x
		}
		localctx.(*ListContext).values = append(localctx.(*ListContext).values, localctx.(*ListContext)._value)

		p.SetState(262)
		p.GetErrorHandler().Sync(p)
		if p.HasError() {
			goto errorExit
		}
		_la = p.GetTokenStream().LA(1)
	}
	{
		p.SetState(263)
		p.Match(ThrongParserRPAREN)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// ILikeContext is an interface to support dynamic dispatch.
type ILikeContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	LIKE() antlr.TerminalNode
	TEXT() antlr.TerminalNode

	// IsLikeContext differentiates from other interfaces.
	IsLikeContext()
}

type LikeContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyLikeContext() *LikeContext {
	var p = new(LikeContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_like
	return p
}

func InitEmptyLikeContext(p *LikeContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_like
}

func (*LikeContext) IsLikeContext() {}

func NewLikeContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *LikeContext {
	var p = new(LikeContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_like

	return p
}

func (s *LikeContext) GetParser() antlr.Parser { return s.parser }

func (s *LikeContext) LIKE() antlr.TerminalNode {
	return s.GetToken(ThrongParserLIKE, 0)
}

func (s *LikeContext) TEXT() antlr.TerminalNode {
	return s.GetToken(ThrongParserTEXT, 0)
}

func (s *LikeContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *LikeContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Like() (localctx ILikeContext) {
	localctx = NewLikeContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 50, ThrongParserRULE_like)
	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(265)
		p.Match(ThrongParserLIKE)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	{
		p.SetState(266)
		p.Match(ThrongParserTEXT)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IIsNullContext is an interface to support dynamic dispatch.
type IIsNullContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	IS() antlr.TerminalNode
	NULL() antlr.TerminalNode
	NOT() antlr.TerminalNode

	// IsIsNullContext differentiates from other interfaces.
	IsIsNullContext()
}

type IsNullContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyIsNullContext() *IsNullContext {
	var p = new(IsNullContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_isNull
	return p
}

func InitEmptyIsNullContext(p *IsNullContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_isNull
}

func (*IsNullContext) IsIsNullContext() {}

func NewIsNullContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *IsNullContext {
	var p = new(IsNullContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_isNull

	return p
}

func (s *IsNullContext) GetParser() antlr.Parser { return s.parser }

func (s *IsNullContext) IS() antlr.TerminalNode {
	return s.GetToken(ThrongParserIS, 0)
}

func (s *IsNullContext) NULL() antlr.TerminalNode {
	return s.GetToken(ThrongParserNULL, 0)
}

func (s *IsNullContext) NOT() antlr.TerminalNode {
	return s.GetToken(ThrongParserNOT, 0)
}

func (s *IsNullContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *IsNullContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) IsNull() (localctx IIsNullContext) {
	localctx = NewIsNullContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 52, ThrongParserRULE_isNull)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(268)
		p.Match(ThrongParserIS)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}
	p.SetState(270)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}
	_la = p.GetTokenStream().LA(1)

	if _la == ThrongParserNOT {
		{
			p.SetState(269)
			p.Match(ThrongParserNOT)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	}
	{
		p.SetState(272)
		p.Match(ThrongParserNULL)
		if p.HasError() {
			// Recognition error - abort rule
			goto errorExit
		}
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IWindowContext is an interface to support dynamic dispatch.
type IWindowContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// GetFrom returns the from rule contexts.
	GetFrom() IDateContext

	// GetTo returns the to rule contexts.
	GetTo() IDateContext

	// SetFrom sets the from rule contexts.
	SetFrom(IDateContext)

	// SetTo sets the to rule contexts.
	SetTo(IDateContext)

	// Getter signatures
	OpenWindow() IOpenWindowContext
	BETWEEN() antlr.TerminalNode
	AND() antlr.TerminalNode
	AllDate() []IDateContext
	Date(i int) IDateContext

	// IsWindowContext differentiates from other interfaces.
	IsWindowContext()
}

type WindowContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
	from   IDateContext
	to     IDateContext
}

func NewEmptyWindowContext() *WindowContext {
	var p = new(WindowContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_window
	return p
}

func InitEmptyWindowContext(p *WindowContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_window
}

func (*WindowContext) IsWindowContext() {}

func NewWindowContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *WindowContext {
	var p = new(WindowContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_window

	return p
}

func (s *WindowContext) GetParser() antlr.Parser { return s.parser }

func (s *WindowContext) GetFrom() IDateContext { return s.from }

func (s *WindowContext) GetTo() IDateContext { return s.to }

func (s *WindowContext) SetFrom(v IDateContext) { s.from = v }

func (s *WindowContext) SetTo(v IDateContext) { s.to = v }

func (s *WindowContext) OpenWindow() IOpenWindowContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IOpenWindowContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IOpenWindowContext)
}

func (s *WindowContext) BETWEEN() antlr.TerminalNode {
	return s.GetToken(ThrongParserBETWEEN, 0)
}

func (s *WindowContext) AND() antlr.TerminalNode {
	return s.GetToken(ThrongParserAND, 0)
}

func (s *WindowContext) AllDate() []IDateContext {
	children := s.GetChildren()
	len := 0
	for _, ctx := range children {
		if _, ok := ctx.(IDateContext); ok {
			len++
		}
	}

	tst := make([]IDateContext, len)
	i := 0
	for _, ctx := range children {
		if t, ok := ctx.(IDateContext); ok {
			tst[i] = t.(IDateContext)
			i++
		}
	}

	return tst
}

func (s *WindowContext) Date(i int) IDateContext {
	var t antlr.RuleContext
	j := 0
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IDateContext); ok {
			if j == i {
				t = ctx.(antlr.RuleContext)
				break
			}
			j++
		}
	}

	if t == nil {
		return nil
	}

	return t.(IDateContext)
}

func (s *WindowContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *WindowContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Window() (localctx IWindowContext) {
	localctx = NewWindowContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 54, ThrongParserRULE_window)
	p.SetState(280)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ThrongParserBEFORE, ThrongParserIN, ThrongParserON, ThrongParserSINCE:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(274)
			p.OpenWindow()
		}

	case ThrongParserBETWEEN:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(275)
			p.Match(ThrongParserBETWEEN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(276)

			var _x = p.Date()

			localctx.(*WindowContext).from = _x
		}
		{
			p.SetState(277)
			p.Match(ThrongParserAND)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(278)

			var _x = p.Date()

			localctx.(*WindowContext).to = _x
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IOpenWindowContext is an interface to support dynamic dispatch.
type IOpenWindowContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	IN() antlr.TerminalNode
	Period() IPeriodContext
	LAST() antlr.TerminalNode
	NEXT() antlr.TerminalNode
	Date() IDateContext
	ON() antlr.TerminalNode
	SINCE() antlr.TerminalNode
	BEFORE() antlr.TerminalNode

	// IsOpenWindowContext differentiates from other interfaces.
	IsOpenWindowContext()
}

type OpenWindowContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyOpenWindowContext() *OpenWindowContext {
	var p = new(OpenWindowContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_openWindow
	return p
}

func InitEmptyOpenWindowContext(p *OpenWindowContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_openWindow
}

func (*OpenWindowContext) IsOpenWindowContext() {}

func NewOpenWindowContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *OpenWindowContext {
	var p = new(OpenWindowContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_openWindow

	return p
}

func (s *OpenWindowContext) GetParser() antlr.Parser { return s.parser }

func (s *OpenWindowContext) IN() antlr.TerminalNode {
	return s.GetToken(ThrongParserIN, 0)
}

func (s *OpenWindowContext) Period() IPeriodContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IPeriodContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IPeriodContext)
}

func (s *OpenWindowContext) LAST() antlr.TerminalNode {
	return s.GetToken(ThrongParserLAST, 0)
}

func (s *OpenWindowContext) NEXT() antlr.TerminalNode {
	return s.GetToken(ThrongParserNEXT, 0)
}

func (s *OpenWindowContext) Date() IDateContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IDateContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IDateContext)
}

func (s *OpenWindowContext) ON() antlr.TerminalNode {
	return s.GetToken(ThrongParserON, 0)
}

func (s *OpenWindowContext) SINCE() antlr.TerminalNode {
	return s.GetToken(ThrongParserSINCE, 0)
}

func (s *OpenWindowContext) BEFORE() antlr.TerminalNode {
	return s.GetToken(ThrongParserBEFORE, 0)
}

func (s *OpenWindowContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *OpenWindowContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) OpenWindow() (localctx IOpenWindowContext) {
	localctx = NewOpenWindowContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 56, ThrongParserRULE_openWindow)
	var _la int

	p.SetState(287)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ThrongParserIN:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(282)
			p.Match(ThrongParserIN)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(283)
			_la = p.GetTokenStream().LA(1)

			if !(_la == ThrongParserLAST || _la == ThrongParserNEXT) {
				p.GetErrorHandler().RecoverInline(p)
			} else {
				p.GetErrorHandler().ReportMatch(p)
				p.Consume()
			}
		}
		{
			p.SetState(284)
			p.Period()
		}

	case ThrongParserBEFORE, ThrongParserON, ThrongParserSINCE:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(285)
			_la = p.GetTokenStream().LA(1)

			if !((int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&206159478784) != 0) {
				p.GetErrorHandler().RecoverInline(p)
			} else {
				p.GetErrorHandler().ReportMatch(p)
				p.Consume()
			}
		}
		{
			p.SetState(286)
			p.Date()
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IPeriodContext is an interface to support dynamic dispatch.
type IPeriodContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	NUMBER() antlr.TerminalNode
	DAY() antlr.TerminalNode
	DAYS() antlr.TerminalNode
	WEEKS() antlr.TerminalNode
	PERIOD() antlr.TerminalNode

	// IsPeriodContext differentiates from other interfaces.
	IsPeriodContext()
}

type PeriodContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyPeriodContext() *PeriodContext {
	var p = new(PeriodContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_period
	return p
}

func InitEmptyPeriodContext(p *PeriodContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_period
}

func (*PeriodContext) IsPeriodContext() {}

func NewPeriodContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *PeriodContext {
	var p = new(PeriodContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_period

	return p
}

func (s *PeriodContext) GetParser() antlr.Parser { return s.parser }

func (s *PeriodContext) NUMBER() antlr.TerminalNode {
	return s.GetToken(ThrongParserNUMBER, 0)
}

func (s *PeriodContext) DAY() antlr.TerminalNode {
	return s.GetToken(ThrongParserDAY, 0)
}

func (s *PeriodContext) DAYS() antlr.TerminalNode {
	return s.GetToken(ThrongParserDAYS, 0)
}

func (s *PeriodContext) WEEKS() antlr.TerminalNode {
	return s.GetToken(ThrongParserWEEKS, 0)
}

func (s *PeriodContext) PERIOD() antlr.TerminalNode {
	return s.GetToken(ThrongParserPERIOD, 0)
}

func (s *PeriodContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *PeriodContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Period() (localctx IPeriodContext) {
	localctx = NewPeriodContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 58, ThrongParserRULE_period)
	var _la int

	p.SetState(292)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ThrongParserNUMBER:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(289)
			p.Match(ThrongParserNUMBER)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}
		{
			p.SetState(290)
			_la = p.GetTokenStream().LA(1)

			if !((int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&17592286707712) != 0) {
				p.GetErrorHandler().RecoverInline(p)
			} else {
				p.GetErrorHandler().ReportMatch(p)
				p.Consume()
			}
		}

	case ThrongParserPERIOD:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(291)
			p.Match(ThrongParserPERIOD)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IValueContext is an interface to support dynamic dispatch.
type IValueContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	NUMBER() antlr.TerminalNode
	TEXT() antlr.TerminalNode
	TRUE() antlr.TerminalNode
	FALSE() antlr.TerminalNode
	BareDate() IBareDateContext

	// IsValueContext differentiates from other interfaces.
	IsValueContext()
}

type ValueContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyValueContext() *ValueContext {
	var p = new(ValueContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_value
	return p
}

func InitEmptyValueContext(p *ValueContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_value
}

func (*ValueContext) IsValueContext() {}

func NewValueContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *ValueContext {
	var p = new(ValueContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_value

	return p
}

func (s *ValueContext) GetParser() antlr.Parser { return s.parser }

func (s *ValueContext) NUMBER() antlr.TerminalNode {
	return s.GetToken(ThrongParserNUMBER, 0)
}

func (s *ValueContext) TEXT() antlr.TerminalNode {
	return s.GetToken(ThrongParserTEXT, 0)
}

func (s *ValueContext) TRUE() antlr.TerminalNode {
	return s.GetToken(ThrongParserTRUE, 0)
}

func (s *ValueContext) FALSE() antlr.TerminalNode {
	return s.GetToken(ThrongParserFALSE, 0)
}

func (s *ValueContext) BareDate() IBareDateContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IBareDateContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IBareDateContext)
}

func (s *ValueContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *ValueContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Value() (localctx IValueContext) {
	localctx = NewValueContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 60, ThrongParserRULE_value)
	p.SetState(299)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetInterpreter().AdaptivePredict(p.BaseParser, p.GetTokenStream(), 27, p.GetParserRuleContext()) {
	case 1:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(294)
			p.Match(ThrongParserNUMBER)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case 2:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(295)
			p.Match(ThrongParserTEXT)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case 3:
		p.EnterOuterAlt(localctx, 3)
		{
			p.SetState(296)
			p.Match(ThrongParserTRUE)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case 4:
		p.EnterOuterAlt(localctx, 4)
		{
			p.SetState(297)
			p.Match(ThrongParserFALSE)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case 5:
		p.EnterOuterAlt(localctx, 5)
		{
			p.SetState(298)
			p.BareDate()
		}

	case antlr.ATNInvalidAltNumber:
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IDateContext is an interface to support dynamic dispatch.
type IDateContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	TEXT() antlr.TerminalNode
	BareDate() IBareDateContext

	// IsDateContext differentiates from other interfaces.
	IsDateContext()
}

type DateContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyDateContext() *DateContext {
	var p = new(DateContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_date
	return p
}

func InitEmptyDateContext(p *DateContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_date
}

func (*DateContext) IsDateContext() {}

func NewDateContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *DateContext {
	var p = new(DateContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_date

	return p
}

func (s *DateContext) GetParser() antlr.Parser { return s.parser }

func (s *DateContext) TEXT() antlr.TerminalNode {
	return s.GetToken(ThrongParserTEXT, 0)
}

func (s *DateContext) BareDate() IBareDateContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IBareDateContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IBareDateContext)
}

func (s *DateContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *DateContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Date() (localctx IDateContext) {
	localctx = NewDateContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 62, ThrongParserRULE_date)
	p.SetState(303)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ThrongParserTEXT:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(301)
			p.Match(ThrongParserTEXT)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ThrongParserTODAY, ThrongParserYESTERDAY, ThrongParserDATE, ThrongParserNUMBER, ThrongParserPERIOD:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(302)
			p.BareDate()
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// IBareDateContext is an interface to support dynamic dispatch.
type IBareDateContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	DATE() antlr.TerminalNode
	TODAY() antlr.TerminalNode
	YESTERDAY() antlr.TerminalNode
	Period() IPeriodContext
	AGO() antlr.TerminalNode

	// IsBareDateContext differentiates from other interfaces.
	IsBareDateContext()
}

type BareDateContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyBareDateContext() *BareDateContext {
	var p = new(BareDateContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_bareDate
	return p
}

func InitEmptyBareDateContext(p *BareDateContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_bareDate
}

func (*BareDateContext) IsBareDateContext() {}

func NewBareDateContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *BareDateContext {
	var p = new(BareDateContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_bareDate

	return p
}

func (s *BareDateContext) GetParser() antlr.Parser { return s.parser }

func (s *BareDateContext) DATE() antlr.TerminalNode {
	return s.GetToken(ThrongParserDATE, 0)
}

func (s *BareDateContext) TODAY() antlr.TerminalNode {
	return s.GetToken(ThrongParserTODAY, 0)
}

func (s *BareDateContext) YESTERDAY() antlr.TerminalNode {
	return s.GetToken(ThrongParserYESTERDAY, 0)
}

func (s *BareDateContext) Period() IPeriodContext {
	var t antlr.RuleContext
	for _, ctx := range s.GetChildren() {
		if _, ok := ctx.(IPeriodContext); ok {
			t = ctx.(antlr.RuleContext)
			break
		}
	}

	if t == nil {
		return nil
	}

	return t.(IPeriodContext)
}

func (s *BareDateContext) AGO() antlr.TerminalNode {
	return s.GetToken(ThrongParserAGO, 0)
}

func (s *BareDateContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *BareDateContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) BareDate() (localctx IBareDateContext) {
	localctx = NewBareDateContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 64, ThrongParserRULE_bareDate)
	p.SetState(311)
	p.GetErrorHandler().Sync(p)
	if p.HasError() {
		goto errorExit
	}

	switch p.GetTokenStream().LA(1) {
	case ThrongParserDATE:
		p.EnterOuterAlt(localctx, 1)
		{
			p.SetState(305)
			p.Match(ThrongParserDATE)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ThrongParserTODAY:
		p.EnterOuterAlt(localctx, 2)
		{
			p.SetState(306)
			p.Match(ThrongParserTODAY)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ThrongParserYESTERDAY:
		p.EnterOuterAlt(localctx, 3)
		{
			p.SetState(307)
			p.Match(ThrongParserYESTERDAY)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	case ThrongParserNUMBER, ThrongParserPERIOD:
		p.EnterOuterAlt(localctx, 4)
		{
			p.SetState(308)
			p.Period()
		}
		{
			p.SetState(309)
			p.Match(ThrongParserAGO)
			if p.HasError() {
				// Recognition error - abort rule
				goto errorExit
			}
		}

	default:
		p.SetError(antlr.NewNoViableAltException(p, nil, nil, nil, nil, nil))
		goto errorExit
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}

// INameContext is an interface to support dynamic dispatch.
type INameContext interface {
	antlr.ParserRuleContext

	// GetParser returns the parser.
	GetParser() antlr.Parser

	// Getter signatures
	NAME() antlr.TerminalNode
	QUOTED_NAME() antlr.TerminalNode
	DISTANCE() antlr.TerminalNode
	PERIOD() antlr.TerminalNode
	UNIT() antlr.TerminalNode
	AGO() antlr.TerminalNode
	ALL() antlr.TerminalNode
	ANNIVERSARY() antlr.TerminalNode
	ANY() antlr.TerminalNode
	ATLEAST() antlr.TerminalNode
	BEFORE() antlr.TerminalNode
	BETWEEN() antlr.TerminalNode
	BUCKET() antlr.TerminalNode
	COUNT() antlr.TerminalNode
	CURRENT_STREAK() antlr.TerminalNode
	DAY() antlr.TerminalNode
	DAYS() antlr.TerminalNode
	EXACTLY() antlr.TerminalNode
	FALSE() antlr.TerminalNode
	IN() antlr.TerminalNode
	IS() antlr.TerminalNode
	LAST() antlr.TerminalNode
	LIKE() antlr.TerminalNode
	NEAR() antlr.TerminalNode
	NEXT() antlr.TerminalNode
	NULL() antlr.TerminalNode
	ON() antlr.TerminalNode
	SINCE() antlr.TerminalNode
	STREAK() antlr.TerminalNode
	SUM() antlr.TerminalNode
	TODAY() antlr.TerminalNode
	TRUE() antlr.TerminalNode
	USERS() antlr.TerminalNode
	WEEKS() antlr.TerminalNode
	YESTERDAY() antlr.TerminalNode

	// IsNameContext differentiates from other interfaces.
	IsNameContext()
}

type NameContext struct {
	antlr.BaseParserRuleContext
	parser antlr.Parser
}

func NewEmptyNameContext() *NameContext {
	var p = new(NameContext)
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_name
	return p
}

func InitEmptyNameContext(p *NameContext) {
	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, nil, -1)
	p.RuleIndex = ThrongParserRULE_name
}

func (*NameContext) IsNameContext() {}

func NewNameContext(parser antlr.Parser, parent antlr.ParserRuleContext, invokingState int) *NameContext {
	var p = new(NameContext)

	antlr.InitBaseParserRuleContext(&p.BaseParserRuleContext, parent, invokingState)

	p.parser = parser
	p.RuleIndex = ThrongParserRULE_name

	return p
}

func (s *NameContext) GetParser() antlr.Parser { return s.parser }

func (s *NameContext) NAME() antlr.TerminalNode {
	return s.GetToken(ThrongParserNAME, 0)
}

func (s *NameContext) QUOTED_NAME() antlr.TerminalNode {
	return s.GetToken(ThrongParserQUOTED_NAME, 0)
}

func (s *NameContext) DISTANCE() antlr.TerminalNode {
	return s.GetToken(ThrongParserDISTANCE, 0)
}

func (s *NameContext) PERIOD() antlr.TerminalNode {
	return s.GetToken(ThrongParserPERIOD, 0)
}

func (s *NameContext) UNIT() antlr.TerminalNode {
	return s.GetToken(ThrongParserUNIT, 0)
}

func (s *NameContext) AGO() antlr.TerminalNode {
	return s.GetToken(ThrongParserAGO, 0)
}

func (s *NameContext) ALL() antlr.TerminalNode {
	return s.GetToken(ThrongParserALL, 0)
}

func (s *NameContext) ANNIVERSARY() antlr.TerminalNode {
	return s.GetToken(ThrongParserANNIVERSARY, 0)
}

func (s *NameContext) ANY() antlr.TerminalNode {
	return s.GetToken(ThrongParserANY, 0)
}

func (s *NameContext) ATLEAST() antlr.TerminalNode {
	return s.GetToken(ThrongParserATLEAST, 0)
}

func (s *NameContext) BEFORE() antlr.TerminalNode {
	return s.GetToken(ThrongParserBEFORE, 0)
}

func (s *NameContext) BETWEEN() antlr.TerminalNode {
	return s.GetToken(ThrongParserBETWEEN, 0)
}

func (s *NameContext) BUCKET() antlr.TerminalNode {
	return s.GetToken(ThrongParserBUCKET, 0)
}

func (s *NameContext) COUNT() antlr.TerminalNode {
	return s.GetToken(ThrongParserCOUNT, 0)
}

func (s *NameContext) CURRENT_STREAK() antlr.TerminalNode {
	return s.GetToken(ThrongParserCURRENT_STREAK, 0)
}

func (s *NameContext) DAY() antlr.TerminalNode {
	return s.GetToken(ThrongParserDAY, 0)
}

func (s *NameContext) DAYS() antlr.TerminalNode {
	return s.GetToken(ThrongParserDAYS, 0)
}

func (s *NameContext) EXACTLY() antlr.TerminalNode {
	return s.GetToken(ThrongParserEXACTLY, 0)
}

func (s *NameContext) FALSE() antlr.TerminalNode {
	return s.GetToken(ThrongParserFALSE, 0)
}

func (s *NameContext) IN() antlr.TerminalNode {
	return s.GetToken(ThrongParserIN, 0)
}

func (s *NameContext) IS() antlr.TerminalNode {
	return s.GetToken(ThrongParserIS, 0)
}

func (s *NameContext) LAST() antlr.TerminalNode {
	return s.GetToken(ThrongParserLAST, 0)
}

func (s *NameContext) LIKE() antlr.TerminalNode {
	return s.GetToken(ThrongParserLIKE, 0)
}

func (s *NameContext) NEAR() antlr.TerminalNode {
	return s.GetToken(ThrongParserNEAR, 0)
}

func (s *NameContext) NEXT() antlr.TerminalNode {
	return s.GetToken(ThrongParserNEXT, 0)
}

func (s *NameContext) NULL() antlr.TerminalNode {
	return s.GetToken(ThrongParserNULL, 0)
}

func (s *NameContext) ON() antlr.TerminalNode {
	return s.GetToken(ThrongParserON, 0)
}

func (s *NameContext) SINCE() antlr.TerminalNode {
	return s.GetToken(ThrongParserSINCE, 0)
}

func (s *NameContext) STREAK() antlr.TerminalNode {
	return s.GetToken(ThrongParserSTREAK, 0)
}

func (s *NameContext) SUM() antlr.TerminalNode {
	return s.GetToken(ThrongParserSUM, 0)
}

func (s *NameContext) TODAY() antlr.TerminalNode {
	return s.GetToken(ThrongParserTODAY, 0)
}

func (s *NameContext) TRUE() antlr.TerminalNode {
	return s.GetToken(ThrongParserTRUE, 0)
}

func (s *NameContext) USERS() antlr.TerminalNode {
	return s.GetToken(ThrongParserUSERS, 0)
}

func (s *NameContext) WEEKS() antlr.TerminalNode {
	return s.GetToken(ThrongParserWEEKS, 0)
}

func (s *NameContext) YESTERDAY() antlr.TerminalNode {
	return s.GetToken(ThrongParserYESTERDAY, 0)
}

func (s *NameContext) GetRuleContext() antlr.RuleContext {
	return s
}

func (s *NameContext) ToStringTree(ruleNames []string, recog antlr.Recognizer) string {
	return antlr.TreesStringTree(s, ruleNames, recog)
}

func (p *ThrongParser) Name() (localctx INameContext) {
	localctx = NewNameContext(p, p.GetParserRuleContext(), p.GetState())
	p.EnterRule(localctx, 66, ThrongParserRULE_name)
	var _la int

	p.EnterOuterAlt(localctx, 1)
	{
		p.SetState(313)
		_la = p.GetTokenStream().LA(1)

		if !((int64(_la) & ^0x3f) == 0 && ((int64(1)<<_la)&4292493394804736) != 0) {
			p.GetErrorHandler().RecoverInline(p)
		} else {
			p.GetErrorHandler().ReportMatch(p)
			p.Consume()
		}
	}

	if false {
		goto errorExit
	}
errorExit:
	if p.HasError() {
		v := p.GetError()
		localctx.SetException(v)
		p.GetErrorHandler().ReportError(p, v)
		p.GetErrorHandler().Recover(p, v)
		p.SetError(nil)
	}
	p.ExitRule()
	return localctx
}
