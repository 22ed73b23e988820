#pragma once

#include <string_view>

namespace driftless {

// Two bones in inches, and a curve with each kind of key.
inline constexpr std::string_view kSampleOfVersion6 = R"(; FBX 6.1.0 project file
FBXHeaderExtension: {
  FBXHeaderVersion: 1003
  FBXVersion: 6100
}
Definitions: {
  Version: 100
  ObjectType: "Model" {
    Count: 2
  }
  ObjectType: "GlobalSettings" {
    Count: 1
  }
}
Objects: {
  Model: "Model::Hips", "LimbNode" {
    Version: 232
    Properties60: {
      Property: "RotationActive", "bool", "",1
      Property: "PreRotation", "Vector3D", "",10,20,30
    }
  }
  Model: "Model::Spine", "LimbNode" {
    Version: 232
    Properties60: {
      Property: "Lcl Translation", "Lcl Translation", "A+",0,40,10
    }
  }
  GlobalSettings: {
    Version: 1000
    Properties60: {
      Property: "UnitScaleFactor", "double", "",2.54
    }
  }
}
Connections: {
  Connect: "OO", "Model::Hips", "Model::Scene"
  Connect: "OO", "Model::Spine", "Model::Hips"
}
Takes: {
  Current: "Old"
  Take: "Old" {
    FileName: "Old.tak"
    LocalTime: 0,46186158000
    ReferenceTime: 0,46186158000
    Model: "Model::Hips" {
      Version: 1.1
      Channel: "Transform" {
        Channel: "R" {
          Channel: "X" {
            Default: 0
            KeyVer: 4005
            KeyCount: 6
            Key: 0,5,U,s,40,-30,n,9237231600,50.5,U,b,100,20,a,0.5,0.25,18474463200,-20,L
              ,27711694800,0,C,s,36948926400,30,C,n,46186158000,70,L
          }
          Channel: "Y" {
            Default: 15
          }
          Channel: "Z" {
            Default: 0
          }
          LayerType: 2
        }
      }
    }
  }
}
Version5: {
  Settings: {
    FrameRate: "30"
  }
}
)";

}  // namespace driftless
